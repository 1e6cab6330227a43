import { EventAt, Size } from "../../assembly/layout.ts";
import type { EventSpecs } from "./definition.ts";
import { show, TidewarpError } from "./errors.ts";
import { fieldCodecs, isFieldType, misfit, type Placed, storeSource, type Views, viewsOf } from "./field-types.ts";
import { generate } from "./generate.ts";

type Fields = Record<string, unknown>;

/** Moves the payload of one type of event into and out of the record at word `at`. */
export interface PayloadCodec {
  /** The words of a record that this type uses. */
  readonly wordCount: number;
  /** The word of a record at which each field that travels in it starts. */
  readonly offsets: ReadonlyMap<string, number>;
  /** The fields that do not travel in the record. Their values, in this order, are the event's `data`. */
  readonly attached: readonly string[];
  /** Checks the numeric fields and stores those that travel in the record. */
  write(views: Views, at: number, payload: unknown): void;
  read(views: Views, at: number, data: unknown[] | undefined): Fields;
  /** A shallow copy with the hidden class that `read` gives, so that a handler sees only one. */
  copy(payload: Fields): Fields;
  /** Makes plain objects with a hidden class of their own. A literal would share that of the event's declaration, whose fields hold strings. */
  readonly Payload?: unknown;
  /** `read` as an expression for generated code, from `words`, `doubles`, `at`, `data` and `Payload`. */
  readonly readSource: string;
  /** `write` likewise, from `payload`. It returns false where `write` may throw. */
  readonly writeSource: string;
}

const codecs = new WeakMap<object, Map<string, PayloadCodec>>();
const nowhere: { views?: Views } = {};

/** Every run of a model gets the same codec, so that its compiled code stays valid. */
export function payloadCodec(events: EventSpecs, type: string): PayloadCodec {
  if (!codecs.has(events))
    codecs.set(events, new Map(Object.keys(events).map((name) => [name, makeCodec(name, events[name])])));
  return codecs.get(events)!.get(type)!;
}

function makeCodec(type: string, spec: EventSpecs[string]): PayloadCodec {
  const names = Object.keys(spec);
  const offsets = new Map<string, number>();
  let wordCount = EventAt.Fields / 4;
  for (const size of [2, 1]) {
    for (const name of names) {
      const field = spec[name];
      if (!isFieldType(field) || fieldCodecs[field].wordCount !== size || wordCount + size > Size.LargestEvent / 4)
        continue;
      offsets.set(name, wordCount);
      wordCount += size;
    }
  }
  const attached = names.filter((name) => !offsets.has(name));
  const numeric = names.flatMap((name): Placed[] => {
    const field = spec[name];
    return isFieldType(field) ? [{ name, codec: fieldCodecs[field], offset: offsets.get(name) }] : [];
  });
  const inRecord = names.map((name) => numeric.find((field) => field.name === name && field.offset !== undefined));

  // A whole number is never -0, in a record or in a checkpoint, so it must not be in `data` either.
  const isWhole = names.map((name) => spec[name] === "i32" || spec[name] === "u32");

  function read(views: Views, at: number, data: unknown[] | undefined): Fields {
    const payload: Fields = {};
    let next = 0;
    inRecord.forEach((field, i) => {
      const value = field ? field.codec.read(views, at + field.offset!) : data![next++];
      payload[names[i]] = isWhole[i] ? (value as number) + 0 : value;
    });
    return payload;
  }

  function write(views: Views, at: number, payload: unknown): void {
    if (typeof payload === "object" ? payload === null : names.length > 0 || payload !== undefined) {
      const message = `The payload of ${show(type)} must be an object with ${names.join(", ") || "no fields"}, not ${show(payload)}`;
      throw new TidewarpError("InvalidSend", message, { value: payload });
    }
    for (const { name, codec, offset } of numeric) {
      const value = (payload as Fields)[name];
      const fits =
        offset === undefined
          ? codec.write((nowhere.views ??= viewsOf(new ArrayBuffer(8))), 0, value)
          : codec.write(views, at + offset, value);
      if (!fits) throw misfit("InvalidSend", `${type}.${name}`, codec, value);
    }
  }

  const keys = names.map((name) => JSON.stringify(name));
  const readSource = `new Payload(${inRecord.map(
    (field, i) =>
      field?.codec.source.read(`at + ${field.offset}`) ??
      `data[${attached.indexOf(names[i])}]${isWhole[i] ? " + 0" : ""}`,
  )})`;
  // Once V8 knows a payload's hidden class, it knows this too, which it does not for `typeof`.
  const writeSource = `
    if (${names.length > 0 || "payload !== undefined"} && payload?.constructor !== Object) return false;
    ${storeSource(numeric, "payload", "return false")}`;
  const generated = generate<Pick<PayloadCodec, "read" | "write" | "copy" | "Payload">>(
    spec,
    { write },
    `function tryWrite({ words, doubles }, at, payload) { ${writeSource} return true; }
    function Payload(${names.map((_, i) => `value${i}`)}) { ${keys.map((key, i) => `this[${key}] = value${i};`).join("")} }
    Payload.prototype = Object.prototype;
    return {
      Payload,
      read: ({ words, doubles }, at, data) => (${readSource}),
      copy: (payload) => new Payload(${keys.map((key) => `payload[${key}]`)}),
      write(views, at, payload) { if (!tryWrite(views, at, payload)) write(views, at, payload); },
    };`,
  );
  return {
    wordCount,
    offsets,
    attached,
    readSource,
    writeSource,
    read,
    write,
    copy: (payload) => ({ ...payload }),
    ...generated,
  };
}
