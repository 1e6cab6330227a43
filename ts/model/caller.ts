// Calls a route's handler with the event on the desk.
import { Size } from "../../assembly/layout.ts";
import type { HandlerContext } from "./context.ts";
import type { Handler } from "./definition.ts";
import { generate } from "./generate.ts";
import type { Route } from "./plan.ts";

/**
 * A model's first events reach their handlers through a proxy, so V8 compiles the handlers by themselves and learns how
 * much each inlines. Not knowing that, it inlines a large handler into its caller and has no budget left for the sends.
 */
const WARMING_EVENTS = 200_000;
const warmings = new WeakMap<object, { events: number }>();

/**
 * Generates a function of `parameters`, which include the event's attached `data`. Its body is `around(call)`, where
 * `call` runs the handler on `state` and declares what it `returned`.
 */
export function generateAround<T>(
  { kind, type, handler, codec }: Route,
  ctx: HandlerContext,
  scope: Record<string, unknown>,
  parameters: string,
  around: (call: string) => string,
): T | undefined {
  const call = `let returned;
    { const words = deskWords, doubles = deskDoubles, at = ctx.at & ${(Size.DeskEvents - 1) << Size.BatchWordShift};
      if (warming.events === 0) returned = handler(state, ${codec.readSource}, ctx);
      else returned = (warming.events--, veiled)(state, ${codec.readSource}, ctx); }`;
  const { model } = ctx.plan;
  const warming = warmings.get(model) ?? warmings.set(model, { events: WARMING_EVENTS }).get(model)!;
  // The source is the key of its code, so it names the type: two types with equal fields must not share call sites.
  return generate<T>(
    kind.definition,
    {
      ...scope,
      ctx,
      handler,
      veiled: new Proxy(handler, {}),
      warming,
      Payload: codec.Payload,
      deskWords: ctx.words,
      deskDoubles: ctx.doubles,
    },
    `const type = ${JSON.stringify(type)}; return (${parameters}) => { ${around(call)} };`,
  );
}

/** Source that runs `step`, then runs it for the next events of the batch while they have this route. See `EventRunner`. */
export function repeating(route: Route, step: string): string {
  // Each of its events comes with other data.
  if (route.codec.attached.length > 0) return step;
  return `let route; do { { ${step} } if (slot >= 0) slot++; } while ((route = ctx.advance()) === ${route.index}); return route;`;
}

/** The handler, with the event's attached data in place of its payload. */
export function callerOf(route: Route, ctx: HandlerContext): Handler {
  const { handler, codec } = route;
  return (
    generateAround<Handler>(route, ctx, {}, "state, data", (call) => `${call} return returned;`) ??
    ((state, data) => handler(state, codec.read(ctx, ctx.at, data as unknown[] | undefined), ctx))
  );
}
