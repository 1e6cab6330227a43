import { DeskAt, Size } from "../../assembly/layout.ts";
import type { HandlerContext } from "../model/context.ts";
import type { EventRunner } from "../state/store.ts";

/** Runs up to `count` events. Returns 0 if it may go on, or else a `Step`. */
export type EventLoop = (count: number) => number;

/** What only some events need. A number that `finish` or `fail` returns ends the loop, which returns it. */
export interface Detours {
  /** Ends the batch with the current event. */
  singleOut(): void;
  /** Deals with loose ends that end the batch. */
  finish(): number | undefined;
  fail(thrown: unknown): number;
}

/**
 * The one loop of every thread. What it needs comes as parameters, which V8 folds into its code as constants.
 * `noSlot` is 0 if events have history slots, and else `NO_SLOT`, which has every bit set. Each of `fetchers`
 * sees every batch before it runs.
 */
export function eventLoop(
  ctx: HandlerContext,
  next: (ran: number, sendCount: number, limit: number) => number,
  noSlot: number,
  runners: readonly EventRunner[],
  fetchers: readonly ((batchSize: number) => void)[],
  detours: Detours,
): EventLoop {
  const pace = { left: 0, ran: 0, limit: 1 };

  // A function of its own, since V8 folds no constants into a loop that it compiles while the loop runs.
  const runBatch = (): number | undefined => {
    const { words } = ctx;
    const firstSlot = next(pace.ran, ctx.nextSend, Math.min(pace.limit, pace.left));
    ctx.clear();
    if (firstSlot < 0) return firstSlot;
    const size = words[DeskAt.BatchSize / 4];
    ctx.firstSlot = firstSlot | noSlot;
    ctx.cutOff = size === 0 ? 0 : ctx.doubles[(size << Size.BatchWordShift) >> 1];
    for (let i = 0; i < fetchers.length; i++) fetchers[i](size);
    try {
      for (let route = ctx.begin(0); route >= 0;) {
        route = runners[route]((firstSlot + (ctx.at >> Size.BatchWordShift)) | noSlot, undefined) ?? ctx.advance();
        if (ctx.looseEnds !== undefined) route = ctx.advanceIfTidy();
      }
    } catch (thrown) {
      return detours.fail(thrown);
    }
    const ran = (pace.ran = (ctx.at >> Size.BatchWordShift) + 1);
    pace.left -= ran;
    // To offer an event that then does not run costs about as much as a call saves.
    pace.limit = ran < size || ctx.cutOff < 0 ? (pace.limit + ran) >> 1 : Math.min(pace.limit + 1, Size.DeskEvents);
    return ctx.looseEnds !== undefined ? detours.finish() : undefined;
  };

  return (count) => {
    for (pace.left = count; pace.left > 0;) {
      const end = runBatch();
      if (end !== undefined) return end;
    }
    detours.singleOut();
    return 0;
  };
}
