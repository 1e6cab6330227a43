// The `state` that handlers of a `fields` kind see: one object a kind. Its narrow fields are ordinary properties, loaded
// before a handler and stored after it. Its wide fields are accessors that follow a cursor.
import type { FieldArray } from "../model/definition.ts";
import { show, TidewarpError } from "../model/errors.ts";
import { misfit, type Views } from "../model/field-types.ts";
import type { Field, FieldLayout } from "./field-layout.ts";

/** Where the fields of one process lie, in words. */
export class FieldRecord implements Views {
  /** Called before a wide field at word `at` is overwritten, if that may have to be undone. */
  log: ((at: number) => void) | undefined = undefined;

  constructor(
    public words: Int32Array,
    public doubles: Float64Array,
    public narrowAt: number,
    public wideAt: number,
  ) {}

  /** Makes this record stand for the same memory as `other`. */
  follow(other: FieldRecord): void {
    this.words = other.words;
    this.doubles = other.doubles;
    this.wideAt = other.wideAt;
    this.log = other.log;
  }
}

const nowhere = new FieldRecord(new Int32Array(0), new Float64Array(0), 0, 0);
// Accessors read this binding and not the exported one, because only a private constant is folded into their code.
const cursor = new FieldRecord(nowhere.words, nowhere.doubles, 0, 0);

/** The wide fields of the process whose handler is running. */
export const fieldCursor = cursor;

/** Lets go of the memory that the cursor points into. */
export function parkCursor(): void {
  cursor.follow(nowhere);
}

export function makeStateObject({ fields }: FieldLayout): Record<string, unknown> {
  // The class marks the object as not plain data.
  class Fields {}
  const state = new Fields();
  for (const field of fields) {
    const value = field.codec.wordCount === 2 ? 0.5 : field.codec.Column === Uint8Array ? false : 0;
    const access = !field.wide
      ? { value, writable: true }
      : field.length === undefined
        ? wideAccess(field)
        : arrayAccess(field, field.length);
    Object.defineProperty(state, field.name, { ...access, enumerable: true });
  }
  return Object.preventExtensions(state) as Record<string, unknown>;
}

export function refuser({ name, codec }: Field): (value: unknown, index?: number) => never {
  return (value, index) => {
    throw misfit("InvalidState", index === undefined ? `state.${name}` : `state.${name}[${index}]`, codec, value);
  };
}

function wideAccess(field: Field): PropertyDescriptor {
  const cell = fieldArray(field, 1);
  return { get: () => cell.get(0), set: (value) => cell.set(0, value) };
}

function arrayAccess(field: Field, length: number): PropertyDescriptor {
  const array = fieldArray(field, length);
  return {
    get: () => array,
    set(value) {
      throw new TidewarpError("InvalidState", `state.${field.name} cannot be replaced: use its set(index, value)`, {
        value,
      });
    },
  };
}

function fieldArray(field: Field, length: number): FieldArray<unknown> {
  const { offset } = field;
  const { read, write, wordCount } = field.codec;
  const refuse = refuser(field);
  const refuseIndex = (index: unknown): never => {
    const message = `state.${field.name} has no index ${show(index)}: its length is ${length}`;
    throw new TidewarpError("InvalidState", message, { value: index });
  };
  const locate = (index: number): number =>
    typeof index === "number" && index >>> 0 === index && index < length
      ? cursor.wideAt + offset + index * wordCount
      : refuseIndex(index);
  return Object.freeze({
    length,
    get: (index: number) => read(cursor, locate(index)),
    set(index: number, value: unknown) {
      const at = locate(index);
      cursor.log?.(at);
      if (!write(cursor, at, value)) refuse(value, field.length === undefined ? undefined : index);
    },
  });
}
