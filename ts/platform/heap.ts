// V8 ends the whole process when a heap is full, and a heap may well be smaller than `memoryLimit`.
import { constants, PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, getHeapStatistics } from "node:v8";
import { TidewarpError } from "../model/errors.ts";

/** V8 collects again halfway to the limit, so some collection finds the heap between this share and seven eighths. */
const FULL_SHARE = 0.75;
/** Payloads and timers that take less than this are not what fills a heap. */
const HEAVY_BYTES = 2 ** 23;
/** The limit that V8 reports includes the young generation, which is at most this large by default. */
const YOUNG_BYTES = 96 * 2 ** 20;

let observer: PerformanceObserver | undefined;
let alarms = 0;

/** Returns a check of what one run's payloads and timers take, which throws if they grow while the heap is nearly full. */
export function heapGuard(): (attachedBytes: number) => void {
  let mostBytes = HEAVY_BYTES;
  let isFull: (() => boolean) | undefined;
  return (attachedBytes) => {
    if (attachedBytes <= mostBytes) return;
    mostBytes = attachedBytes;
    if (!(isFull ??= watchHeap())()) return;
    const cause = "The payloads and timers of pending events keep growing, and the JavaScript heap is nearly full";
    throw new TidewarpError("MemoryLimitExceeded", `${cause}: Node's --max-old-space-size sets its size`);
  };
}

/** Returns a function that says whether a garbage collection since this call has left this thread's heap nearly full. */
function watchHeap(): () => boolean {
  if (observer === undefined) {
    observer = new PerformanceObserver((list) => {
      const kinds = list.getEntries().map((entry) => (entry as { detail?: { kind: number } }).detail?.kind);
      if (kinds.includes(constants.NODE_PERFORMANCE_GC_MAJOR) && oldShare() > FULL_SHARE) alarms++;
    });
    observer.observe({ type: "gc" });
  }
  const alarmsBefore = alarms;
  return () => alarms > alarmsBefore;
}

function oldShare(): number {
  const limitBytes = getHeapStatistics().heap_size_limit;
  const oldSpaces = getHeapSpaceStatistics().filter((space) => !space.space_name.startsWith("new_"));
  const usedBytes = oldSpaces.reduce((sum, space) => sum + space.space_used_size, 0);
  // One scavenge can promote a third of the young generation, so that much must stay free.
  return usedBytes / Math.max(limitBytes - (4 * YOUNG_BYTES) / 3, limitBytes / 8);
}
