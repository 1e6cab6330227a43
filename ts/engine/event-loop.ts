import { DeskAt, EventAt, Size } from "../../assembly/layout.ts";
import type { HandlerContext } from "../model/context.ts";
import type { EventRunner } from "../state/store.ts";

/** Runs up to `count` events. Returns 0 if it may go on, or else a `Step`. */
export type EventLoop = (count: number) => number;

/** What only some events need. A number that one of them returns ends the loop, which returns it. */
export interface Detours {
  /** Ends the batch with the current event. */
  singleOut(): void;
  /** Runs an event that has an attachment. */
  carefully: EventRunner;
  /** After the handler, if it had effects or the event has an attachment. */
  finish(slot: number): number | undefined;
  fail(thrown: unknown, slot: number): number;
}

/**
 * The one loop of every thread. What it needs comes as parameters, which V8 folds into its code as constants.
 * `noSlot` is 0 if events have history slots, and else `NO_SLOT`, which has every bit set.
 */
export function eventLoop(
  ctx: HandlerContext,
  words: Int32Array,
  doubles: Float64Array,
  next: (ran: number, sendCount: number, limit: number) => number,
  noSlot: number,
  runners: readonly EventRunner[],
  detours: Detours,
): EventLoop {
  /** How many events to ask for. Offering one that then does not run costs about as much as a call saves. */
  let limit = 1;
  return (count) => {
    let ran = 0;
    for (let left = count | 0; left > 0; left -= ran) {
      const firstSlot = next(ran, ctx.nextSend, Math.min(limit, left));
      ctx.clear();
      if (firstSlot < 0) return firstSlot;
      const size = Math.max(words[DeskAt.BatchSize / 4], 1);
      // An event with an attachment comes alone.
      const attachment = words[EventAt.Attachment / 4];
      ctx.lastTime = doubles[startOf(size - 1) >> 1];
      ran = 0;
      do {
        const at = startOf(ran);
        const slot = (firstSlot + ran) | noSlot;
        const route = words[at + EventAt.Route / 4];
        ctx.begin(at, doubles[at >> 1], words[at + EventAt.Target / 4]);
        try {
          (attachment === 0 ? runners[route] : detours.carefully)(slot, undefined);
        } catch (thrown) {
          return detours.fail(thrown, slot);
        }
        words[DeskAt.SendEnds / 4 + (ran++ & (Size.DeskEvents - 1))] = ctx.nextSend;
      } while (ran < size && doubles[startOf(ran) >> 1] < ctx.cutOff && ctx.nextSend <= Size.DeskSends / 2);
      if (ran < size || ctx.cutOff < 0) limit = Math.max((limit + ran) >> 1, 1);
      else limit = Math.min(limit + 1, Size.DeskEvents);
      const end =
        ctx.effects === undefined && attachment === 0 ? undefined : detours.finish((firstSlot + ran - 1) | noSlot);
      if (end !== undefined) return end;
    }
    detours.singleOut();
    return 0;
  };
}

/** The word at which an event of the batch starts. The mask tells the compiler that it is within the desk. */
function startOf(index: number): number {
  return (index & (Size.DeskEvents - 1)) * (Size.LargestEvent / 4);
}
