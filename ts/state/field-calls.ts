// Runs a handler on a `fields` record: loads the narrow fields into the state object, calls, checks and stores them.
import { callerOf, generateAround, repeating } from "../model/caller.ts";
import type { HandlerContext } from "../model/context.ts";
import type { Handler, KindDefinition } from "../model/definition.ts";
import { storeSource } from "../model/field-types.ts";
import { generate } from "../model/generate.ts";
import type { Route } from "../model/plan.ts";
import { fieldCursor, type FieldRecord, makeStateObject, refuser } from "./field-access.ts";
import type { FieldLayout } from "./field-layout.ts";
import { checkReturned } from "./form.ts";
import type { EventRunner } from "./store.ts";

export interface FieldCalls {
  apply(handler: Handler, record: FieldRecord, event: unknown, ctx: unknown): void;
  /** The same for the event on the desk, where the narrow fields of process `id` start at word `at + (id << shift)`. One that is `alone` runs a single event. */
  runnerFor(
    route: Route,
    ctx: HandlerContext,
    record: FieldRecord,
    table: { at: number; shift: number },
    alone: boolean,
  ): EventRunner;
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
    ${layout.wideWords > 0 ? "cursor.follow(record);" : ""}
    ${narrow.map(({ name, codec, offset }) => `state[${JSON.stringify(name)}] = ${codec.source.read(`at + ${offset}`)};`).join("")}
    ${call}
    if (returned !== undefined) checkReturned(returned, state);
    ${storeSource(narrow, "state", "return (record.narrowAt = at), store(record)")}`;
  const apply = `return (handler, record, event, ctx) => {
    const { words, doubles, narrowAt: at } = record;
    ${around("const returned = handler(state, event, ctx);")}
  };`;
  return {
    apply: generate(state, scope, apply) ?? applyInLoops,
    runnerFor(route, ctx, record, { at: first, shift }, alone) {
      const own = { ...scope, record, words: record.words, doubles: record.doubles, first, shift };
      // The mask changes nothing, but tells the compiler that no index overflows.
      const located = (call: string): string =>
        `const at = (first + (ctx.target << shift)) & 0x3fffffff; ${around(call)}`;
      const generated = generateAround<EventRunner>(route, ctx, own, "slot, data", (call) =>
        alone ? located(call) : repeating(route, located(call)),
      );
      const call = generated ? undefined : callerOf(route, ctx);
      return (
        generated ??
        ((_slot, data) => {
          record.narrowAt = first + (ctx.self << shift);
          applyInLoops(call!, record, data, ctx);
        })
      );
    },
  };
}
