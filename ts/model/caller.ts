import type { Handler, KindDefinition } from "./definition.ts";
import type { Views } from "./field-types.ts";
import { generate } from "./generate.ts";
import type { PayloadCodec } from "./payload.ts";

const callers = new WeakMap<KindDefinition, Map<string, Handler>>();

/** A route's `call`. Every run of a model gets the same one, so that its compiled code stays valid. */
export function callerOf(kind: KindDefinition, type: string, codec: PayloadCodec): Handler {
  const known = callers.get(kind) ?? new Map<string, Handler>();
  callers.set(kind, known);
  if (!known.has(type)) known.set(type, makeCaller(kind.on[type], codec));
  return known.get(type)!;
}

/** Source that runs `handler` on `state` and the event on the desk of `ctx`, and leaves its result in `returned`. */
export function callSource(codec: PayloadCodec): string {
  return `{ const { words, doubles } = ctx, at = 0; returned = handler(state, ${codec.readSource}, ctx); }`;
}

function makeCaller(handler: Handler, codec: PayloadCodec): Handler {
  return (
    generate<Handler>(
      { handler },
      `return (state, data, ctx) => { let returned; ${callSource(codec)} return returned; };`,
    ) ?? ((state, data, ctx) => handler(state, codec.read(ctx as Views, 0, data as unknown[] | undefined), ctx))
  );
}
