import type { Plan } from "../model/plan.ts";
import type { StartOptions } from "./options.ts";
import type { LaneSettings } from "./protocol.ts";

export const DEFAULT_MEMORY_LIMIT = 2 ** 31;

/** The history is small enough to stay in a core's cache, and long enough to ride out a GVT round among so many threads. */
const historySlotsFor = (threadCount: number): number => (threadCount > 2 ? 4096 : 2048);

/** Shares the memory limit out so that speculation and waiting outputs throttle well before it is reached. */
export function laneSettings(
  plan: Plan,
  threadCount: number,
  options: StartOptions,
  mostSlots = historySlotsFor(threadCount),
): LaneSettings {
  const { seed = 0, checkPurity = "sample", cancellation = "aggressive", memoryLimit = DEFAULT_MEMORY_LIMIT } = options;
  const share = memoryLimit / threadCount;
  return {
    params: plan.params,
    seed,
    checkPurity,
    outputs: options.onOutput !== undefined,
    profile: options.profile ?? false,
    lazy: cancellation === "lazy",
    tracing: false,
    window: options.window,
    historySlots: Math.min(mostSlots, 2 ** Math.max(Math.floor(Math.log2(share / 4096)), 3)),
    segmentBytes: threadCount > 8 ? 1024 : 8192,
    speculationBytes: Math.min(share / 32, 2 ** 26),
    outputCreditBytes: Math.min(share / 16, 2 ** 22),
    firstPosition: 0,
  };
}
