import { EventAt, Size } from "../../assembly/layout.ts";
import type { EventSpecs } from "./definition.ts";
import { show, TidewarpError } from "./errors.ts";
import { type FieldCodec, fieldCodecs, isFieldType, misfit, type Views, viewsOf } from "./field-types.ts";
import { generate } from "./generate.ts";

type Fields = Record<string, unknown>;
type Reader = (views: Views, at: number, data: unknown[] | undefined) => unknown;
type Writer = (views: Views, at: number, value: unknown) => void;

/** Moves the payload of one type of event into and out of the record at word `at`. */
export interface PayloadCodec {
  /** The words of a record that this type uses. */
  readonly wordCount: number;
  /** The fields that do not travel in the record. Their values, in this order, are the event's `data`. */
  readonly attached: readonly string[];
  /** Checks the numeric fields and stores those that travel in the record. */
  write(views: Views, at: number, payload: unknown): void;
  read(views: Views, at: number, data: unknown[] | undefined): Fields;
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
  const access = names.map((name): [Reader, Writer] => {
    const field = spec[name];
    const path = `${type}.${name}`;
    const codec = isFieldType(field) ? fieldCodecs[field] : undefined;
    const offset = offsets.get(name);
    return offset === undefined ? inAttachment(path, codec, attached.indexOf(name)) : inRecord(path, codec!, offset);
  });
  const refuse = (payload: unknown): never => {
    const message = `The payload of ${show(type)} must be an object with ${names.join(", ") || "no fields"}, not ${show(payload)}`;
    throw new TidewarpError("InvalidSend", message, { value: payload });
  };
  return { wordCount, attached, ...(unrolled(names, access, refuse) ?? looped(names, access, refuse)) };
}

function inRecord(path: string, codec: FieldCodec, offset: number): [Reader, Writer] {
  const { read, write } = codec;
  const refuse = (value: unknown): never => {
    throw misfit("InvalidSend", path, codec, value);
  };
  return [
    (views, at) => read(views, at + offset),
    (views, at, value) => write(views, at + offset, value) || refuse(value),
  ];
}

function inAttachment(path: string, codec: FieldCodec | undefined, index: number): [Reader, Writer] {
  const check = codec && inRecord(path, codec, 0)[1];
  return [
    (_views, _at, data) => data![index],
    (_views, _at, value) => check?.((nowhere.views ??= viewsOf(new ArrayBuffer(8))), 0, value),
  ];
}

type Access = Pick<PayloadCodec, "read" | "write">;

function looped(names: string[], access: [Reader, Writer][], refuse: (payload: unknown) => never): Access {
  return {
    read(views, at, data) {
      const payload: Fields = {};
      for (let i = 0; i < names.length; i++) payload[names[i]] = access[i][0](views, at, data);
      return payload;
    },
    write(views, at, payload) {
      if (typeof payload === "object" ? payload === null : names.length > 0 || payload !== undefined) refuse(payload);
      for (let i = 0; i < names.length; i++) access[i][1](views, at, (payload as Fields)[names[i]]);
    },
  };
}

/** The loops of `looped`, unrolled so that each property access sees one shape. */
function unrolled(
  names: string[],
  access: [Reader, Writer][],
  refuse: (payload: unknown) => never,
): Access | undefined {
  const keys = names.map((name) => JSON.stringify(name));
  return generate<Access>(
    { access, refuse },
    `${keys.map((_, i) => `const [read${i}, write${i}] = access[${i}];`).join("")}
    return {
      read: (views, at, data) => ({ ${keys.map((key, i) => `${key}: read${i}(views, at, data)`).join()} }),
      write(views, at, payload) {
        if (typeof payload === "object" ? payload === null : ${keys.length > 0 || "payload !== undefined"}) refuse(payload);
        ${keys.map((key, i) => `write${i}(views, at, payload[${key}]);`).join("")}
      },
    };`,
  );
}
