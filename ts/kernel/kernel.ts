// The one place that crosses into WebAssembly.
import { instantiateSync } from "@assemblyscript/loader";
import binary from "#kernel-binary";
import { type Counter, DeskAt, HeaderAt, type Invariant, type Notice, ProcessAt } from "../../assembly/layout.ts";
import { messageOf, TidewarpError } from "../model/errors.ts";
import { type Views, viewsOf } from "../model/field-types.ts";
import { outOfMemory } from "./memory.ts";

/** The kernel's functions. Addresses come back as signed numbers: read them with `>>> 0`. */
export interface KernelExports {
  setUp(...settings: number[]): number;
  /** Lets events before `until` run. All threads must resume with the same time. */
  resume(until: number): void;
  /** Take the sends of the events that ran, and put up to `limit` more on the desk. They return the first one's history slot, or a `Step`. */
  nextAlone(ran: number, sendCount: number, limit: number): number;
  nextOptimistic(ran: number, sendCount: number, limit: number): number;
  /** Ends a batch after `ran` events. The last stays on the desk alone, as the calls below need it. */
  singleOut(ran: number): void;
  /** Takes the sends on the desk and does no more. */
  flush(sendCount: number): void;
  /** Queues the record at `DeskAt.Shown`. */
  enqueueShown(): void;
  logWord(word: number): void;
  haltOpen(): void;
  postponeOpen(): number;
  /** Asks to hear when the event in `slot` commits, and counts `bytes` as held until then. It may be in a batch. */
  keep(slot: number, bytes: number): void;
  /** Not during a batch. */
  noteDisarmed(timerCount: number): void;
  /** Exchanges records with the other threads now. Returns whether a round of GVT ended. */
  synchronise(): number;
  pollSoon(): void;
  requestPause(): void;
  /** Blocks this thread until others have moved, or the time is over. */
  wait(spins: number, milliseconds: number): void;
  /** Removes what is dead from the front of the queue, and returns the address of the first event, or 0. */
  firstLive(): number;
  /** Removes all that is dead. If `listing`, calls `listed` for each event that stays, in order. */
  sweep(listing: number): void;
  /** The same with `listing`, in any order. */
  list(): void;
  /** Empties the queue, and starts the counters again. */
  clear(): void;
  gvtAddress(): number;
  lastCommittedAddress(): number;
  read(counter: Counter): number;
  reserveZeroed(bytes: number): number;
  chargeHost(kibibytes: number): void;
  relayTake(from: number, to: number): number;
  relayPlace(from: number, to: number): number;
  relayPublish(from: number, to: number): void;
}

/** What the kernel calls. `assembly/host.ts` describes each. */
export interface KernelHost {
  undone(slot: number, culprit: number): void;
  committed(slot: number): void;
  takeDisarmed(attachment: number, due: number): boolean;
  listed(): void;
  noticed(notice: Notice): void;
  retain(attachment: number): void;
  release(attachment: number): void;
  sameData(attachment: number, other: number): boolean;
  encode(attachment: number): string;
  decode(text: string): number;
}

export interface KernelSettings {
  lazy: boolean;
  /** Whether to call `noticed`. */
  tracing: boolean;
  /** A fixed bound on optimism in virtual time, in place of the adaptive one. */
  window: number | undefined;
  /** Both are powers of two. A segment holds at least 64 bytes and one event. */
  historySlots: number;
  segmentBytes: number;
  /** What one thread's uncommitted events may hold in memory. */
  speculationBytes: number;
  /** Where the counters that wrap start. */
  firstPosition: number;
}

let compiled: WebAssembly.Module | undefined;

/** Compiles the kernel once for this thread. */
export async function kernelModule(): Promise<WebAssembly.Module> {
  return (compiled ??= await WebAssembly.compile(kernelBytes()).catch(refused));
}

/** The same without waiting, which a page's main thread allows for a module of this size. */
export function kernelModuleNow(): WebAssembly.Module {
  try {
    return (compiled ??= new WebAssembly.Module(kernelBytes()));
  } catch (cause) {
    return refused(cause);
  }
}

function refused(cause: unknown): never {
  const cure = "A content security policy must allow 'wasm-unsafe-eval' in script-src";
  throw new TidewarpError("WorkerFailed", `The kernel was not compiled. ${cure}. ${messageOf(cause)}`, { cause });
}

function kernelBytes(): Uint8Array<ArrayBuffer> {
  return new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i) ^ 101);
}

/** One instance of the kernel: one thread's queue, history and links. */
export class Kernel {
  readonly exports: KernelExports;
  readonly desk: Views;
  /** An error that ends the run, whoever catches it: most leave the kernel in the middle of something. */
  fatal: Error | undefined;
  private readonly header: Uint32Array;
  private whole: Views;

  constructor(
    module: WebAssembly.Module,
    private readonly memory: WebAssembly.Memory,
    thread: number,
    settings: KernelSettings,
    host: KernelHost,
  ) {
    let encoded = "";
    const glue = {
      encode: (attachment: number) => 2 * (encoded = host.encode(attachment)).length,
      writeEncoded: (address: number) => this.writeText(address >>> 0, encoded),
      decode: (address: number, bytes: number) => host.decode(this.readText(address >>> 0, bytes / 2)),
      outOfMemory: () => this.fail(outOfMemory(this.header[HeaderAt.LimitKibibytes / 4] * 1024)),
      broken: (invariant: Invariant) => this.fail(new Error(`A bug in Tidewarp broke kernel invariant ${invariant}`)),
    };
    this.header = new Uint32Array(memory.buffer, 0, HeaderAt.End / 4);
    // The instance's own exports, because the loader wraps each function in a slower one.
    this.exports = instantiateSync(module, { env: { memory }, host: { ...host, ...glue } }).instance
      .exports as unknown as KernelExports;
    const { lazy, tracing, window = -1, historySlots, segmentBytes, speculationBytes, firstPosition } = settings;
    const desk = this.exports.setUp(
      thread,
      +lazy,
      +tracing,
      window,
      historySlots,
      segmentBytes,
      speculationBytes,
      firstPosition,
    );
    this.whole = viewsOf(memory.buffer);
    this.desk = viewsOf(memory.buffer, desk >>> 0, DeskAt.End);
  }

  /** Views of the memory that reach at least to word `end`; by default, over all that is allocated. */
  views(end: number = this.header[HeaderAt.TopKibibytes / 4] * 256): Views {
    if (end > this.whole.words.length) {
      this.memory.grow(0);
      this.whole = viewsOf(this.memory.buffer);
    }
    return this.whole;
  }

  /** The word at which the state of process 0 starts or would start, and the shift that gives the distance to another's. */
  get stateTable(): { at: number; shift: number } {
    const shift = this.header[HeaderAt.ProcessShift / 4] - 2;
    const skipped = this.header[HeaderAt.FirstProcess / 4] << shift;
    return { at: (this.header[HeaderAt.Processes / 4] + ProcessAt.State) / 4 - skipped, shift };
  }

  get threadCount(): number {
    return this.header[HeaderAt.ThreadCount / 4];
  }

  /** What all kernels on this memory and their hosts have charged to the limit. */
  get usedBytes(): number {
    return 1024 * (this.header[HeaderAt.TopKibibytes / 4] + this.header[HeaderAt.HostKibibytes / 4]);
  }

  owners(processCount: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, this.header[HeaderAt.Owners / 4], processCount);
  }

  private fail(error: Error): never {
    throw (this.fatal ??= error);
  }

  // Text travels as UTF-16 code units: UTF-8 cannot carry a lone surrogate.
  private writeText(address: number, text: string): void {
    const { words } = this.views(address / 4 + text.length / 2 + 1);
    for (let i = 0, at = address / 4; i < text.length; i += 2)
      words[at++] = text.charCodeAt(i) | (text.charCodeAt(i + 1) << 16);
  }

  private readText(address: number, length: number): string {
    const { buffer } = this.views(address / 4 + length / 2).words;
    let text = "";
    for (let done = 0; done < length; done += 8192) {
      text += Reflect.apply(
        String.fromCharCode,
        undefined,
        new Uint16Array(buffer, address + 2 * done, Math.min(length - done, 8192)),
      );
    }
    return text;
  }
}
