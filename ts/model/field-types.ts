import { type ErrorCode, show, TidewarpError } from "./errors.ts";

/** The types of numeric fields, in payloads and in `fields` state. */
export type FieldType = "i32" | "u32" | "f64" | "bool";
export type FieldValue<T> = T extends "bool" ? boolean : number;

/** Two views of the same bytes. Positions in them are counted in 32-bit words. */
export interface Views {
  words: Int32Array;
  doubles: Float64Array;
}

export interface FieldCodec {
  readonly wordCount: 1 | 2;
  readonly Column: Int32ArrayConstructor | Uint32ArrayConstructor | Float64ArrayConstructor | Uint8ArrayConstructor;
  readonly expected: string;
  read(views: Views, at: number): number | boolean;
  /** Stores `value` and returns true, or returns false if it does not fit. */
  write(views: Views, at: number, value: unknown): boolean;
  /** The same three steps for generated code, in which `words` and `doubles` are the views. */
  readonly source: {
    read(at: string): string;
    fits(value: string): string;
    write(at: string, value: string): string;
  };
}

const writeWord = (at: string, value: string): string => `words[${at}] = ${value};`;

export const fieldCodecs: Readonly<Record<FieldType, FieldCodec>> = {
  i32: {
    wordCount: 1,
    Column: Int32Array,
    expected: "a whole number from -2147483648 to 2147483647",
    read: (views, at) => views.words[at],
    write: (views, at, value) =>
      typeof value === "number" && (value | 0) === value && ((views.words[at] = value), true),
    source: {
      read: (at) => `words[${at}]`,
      fits: (value) => `typeof ${value} === "number" && (${value} | 0) === ${value}`,
      write: writeWord,
    },
  },
  u32: {
    wordCount: 1,
    Column: Uint32Array,
    expected: "a whole number from 0 to 4294967295",
    read: (views, at) => views.words[at] >>> 0,
    write: (views, at, value) =>
      typeof value === "number" && value >>> 0 === value && ((views.words[at] = value), true),
    source: {
      read: (at) => `words[${at}] >>> 0`,
      fits: (value) => `typeof ${value} === "number" && ${value} >>> 0 === ${value}`,
      write: writeWord,
    },
  },
  f64: {
    wordCount: 2,
    Column: Float64Array,
    expected: "a number",
    read: (views, at) => views.doubles[at >> 1],
    write: (views, at, value) => typeof value === "number" && ((views.doubles[at >> 1] = value), true),
    source: {
      read: (at) => `doubles[(${at}) >> 1]`,
      fits: (value) => `typeof ${value} === "number"`,
      write: (at, value) => `doubles[(${at}) >> 1] = ${value};`,
    },
  },
  bool: {
    wordCount: 1,
    Column: Uint8Array,
    expected: "true or false",
    read: (views, at) => views.words[at] !== 0,
    write: (views, at, value) => typeof value === "boolean" && ((views.words[at] = +value), true),
    source: {
      read: (at) => `words[${at}] !== 0`,
      fits: (value) => `typeof ${value} === "boolean"`,
      write: (at, value) => writeWord(at, `${value} ? 1 : 0`),
    },
  },
};

/** A numeric field of an object. Without an offset, it is only checked. */
export interface Placed {
  readonly name: string;
  readonly codec: FieldCodec;
  readonly offset: number | undefined;
}

/** Source that stores the fields of `object` from word `at` on, but first runs `otherwise` if one does not fit. */
export function storeSource(fields: readonly Placed[], object: string, otherwise: string): string {
  if (fields.length === 0) return "";
  const values = fields.map(({ name }, i) => `value${i} = ${object}[${JSON.stringify(name)}]`);
  const checks = fields.map(({ codec }, i) => codec.source.fits(`value${i}`));
  const stores = fields.map(({ codec, offset }, i) =>
    offset === undefined ? "" : codec.source.write(`at + ${offset}`, `value${i}`),
  );
  return `const ${values.join()}; if (!(${checks.join(" && ")})) ${otherwise}; ${stores.join("")}`;
}

export function isFieldType(candidate: unknown): candidate is FieldType {
  return typeof candidate === "string" && Object.hasOwn(fieldCodecs, candidate);
}

export function misfit(code: ErrorCode, path: string, codec: FieldCodec, value: unknown): TidewarpError {
  return new TidewarpError(code, `${path} must be ${codec.expected}, not ${show(value)}`, { path, value });
}

export function viewsOf(buffer: ArrayBufferLike, byteOffset = 0, byteLength = buffer.byteLength): Views {
  return {
    words: new Int32Array(buffer, byteOffset, byteLength / 4),
    doubles: new Float64Array(buffer, byteOffset, byteLength / 8),
  };
}
