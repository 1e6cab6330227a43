// The envelope of a checkpoint and the frames inside it. `docs/checkpoints.md` gives the format.
import CRC32 from "crc-32";
import { parse, stringify } from "devalue";
import { TidewarpError } from "../model/errors.ts";
import { isTypedArray, type TypedArray } from "../model/plain-data.ts";

const MAGIC = "TIDEWARP";
const VERSION = 1;
const HEADER_BYTES = 24;

export class FrameWriter {
  /** Each is a list of pieces, which are copied only once, into the whole. */
  private readonly frames: { pieces: Uint8Array[]; length: number }[] = [];

  typed(array: TypedArray): void {
    this.frames.push({ pieces: [bytesOf(array)], length: array.byteLength });
  }

  /** Plain data takes two frames: text, and the bytes of its typed arrays. Returns the length of the text. */
  data(value: unknown): number {
    const arrays = { pieces: [] as Uint8Array[], length: 0 };
    const text = stringify(value, {
      Typed(item: unknown) {
        if (!isTypedArray(item)) return undefined;
        arrays.pieces.push(bytesOf(item));
        return [item[Symbol.toStringTag], arrays.length, (arrays.length += item.byteLength)];
      },
    });
    this.typed(new TextEncoder().encode(text));
    this.frames.push(arrays);
    return text.length;
  }

  finish(): Uint8Array {
    const total = this.frames.reduce((sum, { length }) => sum + 4 + length, HEADER_BYTES);
    if (total >= 2 ** 32) throw new RangeError(`${total} bytes are over the limit of 4 GiB`);
    const bytes = new Uint8Array(total);
    const view = new DataView(bytes.buffer);
    let at = HEADER_BYTES;
    for (const { pieces, length } of this.frames) {
      view.setUint32(at, length, true);
      at += 4;
      for (const piece of pieces) {
        bytes.set(piece, at);
        at += piece.length;
      }
    }
    bytes.set(new TextEncoder().encode(MAGIC));
    view.setUint32(8, VERSION, true);
    view.setInt32(12, CRC32.buf(bytes.subarray(HEADER_BYTES)), true);
    view.setBigUint64(16, BigInt(total), true);
    return bytes;
  }
}

export class FrameReader {
  private readonly bytes: Uint8Array;
  private readonly view: DataView;
  private at = HEADER_BYTES;

  /** Refuses all but a whole, undamaged checkpoint of a known version. */
  constructor(source: ArrayBufferView) {
    const bytes = (this.bytes = bytesOf(source));
    const view = (this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
    if (!MAGIC.startsWith(String.fromCharCode(...bytes.subarray(0, 8))))
      refuseCheckpoint("These bytes are not a Tidewarp checkpoint");
    if (bytes.length < HEADER_BYTES) refuseCheckpoint(`The checkpoint is cut off: it has ${bytes.length} bytes`);
    const version = view.getUint32(8, true);
    if (version !== VERSION)
      refuseCheckpoint(`The checkpoint has format ${version}, and this release of Tidewarp reads up to ${VERSION}`);
    const length = Number(view.getBigUint64(16, true));
    if (length !== bytes.length) {
      const fault = length > bytes.length ? "is cut off" : "has bytes added";
      refuseCheckpoint(`The checkpoint ${fault}: it has ${bytes.length} of ${length} bytes`);
    }
    if (view.getInt32(12, true) !== CRC32.buf(bytes.subarray(HEADER_BYTES)))
      refuseCheckpoint("The checkpoint is damaged: its checksum does not match");
  }

  /** `type` names the class, such as `"Float64Array"`. */
  typed(type: string): TypedArray {
    return typedCopy(type, this.#frame());
  }

  data(): unknown {
    const [text, arrays] = [this.#frame(), this.#frame()];
    // Browsers do not decode shared memory, hence the copy.
    return parse(new TextDecoder().decode(text.slice()), {
      Typed: ([type, from, to]) => typedCopy(type, arrays.subarray(from, to)),
    });
  }

  #frame(): Uint8Array {
    return this.bytes.subarray(this.at + 4, (this.at += 4 + this.view.getUint32(this.at, true)));
  }
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function typedCopy(type: string, bytes: Uint8Array): TypedArray {
  if (!/^(Big)?(Int|Uint|Float)\d+(Clamped)?Array$/.test(type)) throw new TypeError(`${type} is no typed array`);
  return new globalThis[type as "Uint8Array"](bytes.slice().buffer);
}

export function refuseCheckpoint(message: string): never {
  throw new TidewarpError("BadCheckpoint", message);
}
