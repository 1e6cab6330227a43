// Runs a handler on a `fields` record: loads the narrow fields into the state object, calls, checks and stores them.
import { callSource } from "../model/caller.ts";
import type { Handler, KindDefinition } from "../model/definition.ts";
import { storeSource } from "../model/field-types.ts";
import { generate } from "../model/generate.ts";
import type { Route } from "../model/plan.ts";
import { fieldCursor, type FieldRecord, makeStateObject, refuser } from "./field-access.ts";
import type { FieldLayout } from "./field-layout.ts";
import { checkReturned } from "./form.ts";

/** Runs one route's handler on the event on the desk of `ctx`. */
export type FieldStep = (record: FieldRecord, data: unknown, ctx: unknown) => void;

export interface FieldCalls {
  apply(handler: Handler, record: FieldRecord, event: unknown, ctx: unknown): void;
  stepFor(route: Route): FieldStep;
}

/** A handler stays monomorphic as long as its `state` keeps one shape, so runs with one layout share their calls. */
const known = new WeakMap<KindDefinition, { lengths: string; calls: FieldCalls }>();

export function fieldCallsOf(kind: KindDefinition, layout: FieldLayout): FieldCalls {
  const lengths = layout.fields.map((field) => field.length).join();
  if (known.get(kind)?.lengths !== lengths) known.set(kind, { lengths, calls: makeCalls(layout) });
  return known.get(kind)!.calls;
}

function makeCalls(layout: FieldLayout): FieldCalls {
  const state = makeStateObject(layout);
  const narrow = layout.fields.filter((field) => !field.wide);

  function store(record: FieldRecord): void {
    for (const field of narrow)
      if (!field.codec.write(record, record.narrowAt + field.offset, state[field.name]))
        refuser(field)(state[field.name]);
  }

  function applyInLoops(handler: Handler, record: FieldRecord, event: unknown, ctx: unknown): void {
    fieldCursor.follow(record);
    for (const { name, codec, offset } of narrow) state[name] = codec.read(record, record.narrowAt + offset);
    checkReturned(handler(state, event, ctx), state);
    store(record);
  }

  const scope = { state, store, checkReturned, cursor: fieldCursor };
  const around = (call: string): string => `
    const { words, doubles, narrowAt: at } = record;
    let returned;
    ${layout.wideWords > 0 ? "cursor.follow(record);" : ""}
    ${narrow.map(({ name, codec, offset }) => `state[${JSON.stringify(name)}] = ${codec.source.read(`at + ${offset}`)};`).join("")}
    ${call}
    if (returned !== undefined) checkReturned(returned, state);
    ${storeSource(narrow, "state", "return store(record)")}`;
  const steps = new Map<string, FieldStep>();
  return {
    apply:
      generate(
        scope,
        `return (handler, record, event, ctx) => { ${around("returned = handler(state, event, ctx);")} };`,
      ) ?? applyInLoops,
    stepFor({ type, handler, codec, call }) {
      const step =
        steps.get(type) ??
        generate<FieldStep>({ ...scope, handler }, `return (record, data, ctx) => { ${around(callSource(codec))} };`) ??
        ((record, data, ctx) => applyInLoops(call, record, data, ctx));
      steps.set(type, step);
      return step;
    },
  };
}
