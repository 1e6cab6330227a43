// The `state` that handlers of a `fields` kind see: one object a kind, whose accessors follow a cursor.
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
    this.narrowAt = other.narrowAt;
    this.wideAt = other.wideAt;
    this.log = other.log;
  }
}

const nowhere = new FieldRecord(new Int32Array(0), new Float64Array(0), 0, 0);
// Accessors read this binding and not the exported one, because only a private constant is folded into their code.
const cursor = new FieldRecord(nowhere.words, nowhere.doubles, 0, 0);

/** The record of the process whose handler is running. */
export const fieldCursor = cursor;

/** Lets go of the memory that the cursor points into. */
export function parkCursor(): void {
  cursor.follow(nowhere);
}

export function makeAccessor({ fields }: FieldLayout): object {
  const prototype = {};
  for (const field of fields) {
    const access =
      field.length !== undefined
        ? arrayAccess(field, field.length)
        : field.wide
          ? wideAccess(field)
          : narrowAccess(field);
    Object.defineProperty(prototype, field.name, { ...access, enumerable: true });
  }
  // An undeclared name cannot be set, and the class marks the object as not plain data.
  class Fields {}
  Object.setPrototypeOf(Fields.prototype, prototype);
  return Object.preventExtensions(new Fields());
}

function refuser({ name, codec }: Field): (value: unknown, index?: number) => never {
  return (value, index) => {
    throw misfit("InvalidState", index === undefined ? `state.${name}` : `state.${name}[${index}]`, codec, value);
  };
}

function narrowAccess(field: Field): PropertyDescriptor {
  const { offset } = field;
  const { read, write } = field.codec;
  const refuse = refuser(field);
  return {
    get: () => read(cursor, cursor.narrowAt + offset),
    set: (value) => write(cursor, cursor.narrowAt + offset, value) || refuse(value),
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
