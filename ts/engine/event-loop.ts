import { EventAt } from "../../assembly/layout.ts";
import type { HandlerContext } from "../model/context.ts";
import type { EventRunner } from "../state/store.ts";

/** Runs up to `count` events. Returns 0 if it may go on, or else a `Step`. */
export type EventLoop = (count: number) => number;

/** What only some events need. A number that one of them returns ends the loop, which returns it. */
export interface Detours {
  /** Before the handler, if the route is watched or the event has an attachment. Returns the data for it to keep. */
  prepare(route: number, slot: number): unknown;
  /** After the handler, if it had effects or the event has an attachment. */
  finish(slot: number): number | undefined;
  fail(thrown: unknown, route: number, slot: number): number;
}

/**
 * The one loop of every thread. What it needs comes as parameters, which V8 folds into its code as constants.
 * `noSlot` is 0 if events have history slots, and else `NO_SLOT`, which has every bit set.
 */
export function eventLoop(
  ctx: HandlerContext,
  words: Int32Array,
  doubles: Float64Array,
  next: (sendCount: number) => number,
  noSlot: number,
  runners: readonly EventRunner[],
  watched: Uint8Array,
  detours: Detours,
): EventLoop {
  return (count) => {
    for (let left = count | 0; left > 0; left--) {
      const step = next(ctx.sendCount);
      if (step < 0) {
        ctx.clear();
        return step;
      }
      ctx.begin(doubles[EventAt.Time / 8], words[EventAt.Target / 4]);
      const slot = step | noSlot;
      const route = words[EventAt.Route / 4];
      const attachment = words[EventAt.Attachment / 4];
      const data = (watched[route] | attachment) === 0 ? undefined : detours.prepare(route, slot);
      try {
        runners[route](slot, data);
      } catch (thrown) {
        return detours.fail(thrown, route, slot);
      }
      if (ctx.effects === undefined && attachment === 0) continue;
      const end = detours.finish(slot);
      if (end !== undefined) return end;
    }
    return 0;
  };
}
