// Steers the width of the time buckets by what it costs. A bucket that is too narrow is not worth its sort; one that
// is too wide is still open when events land in it, and those go through the heap. The best width balances the two.
import { eventBytes } from "../thread";
import { chunkEnd, restOf } from "./chain";
import { timeOf } from "./record";

/** The most events that an average bucket should hold, for the sort to stay in the cache. */
const FULL_BUCKET: f64 = 384;
/** A queue this long has its width fitted once, before its next bucket is sorted. */
const LONG_QUEUE: u32 = 1 << 14;
/** What taking a bucket costs, in trips through the heap. */
const BUCKET_COST: f64 = 2;

let events: u32 = 0;
let buckets: u32 = 0;
/** Events that landed in the open bucket, and events that landed before it. */
let late: u32 = 0;
let behind: u32 = 0;
let startTime: f64 = NaN;
let fitted: bool = false;

/* @inline */ export function noteBucket(eventCount: u32): void {
  events += eventCount;
  buckets++;
}

/* @inline */ export function noteHeapEvent(): void {
  events++;
}

/* @inline */ export function noteLate(inOpenBucket: bool): void {
  if (inOpenBucket) late++;
  else behind++;
}

/** A change of width moves every event, so reviews are as far apart as the queue is long. */
/* @inline */ export function reviewIsDue(population: u32): bool {
  return events > population + 512 || late > (population >> 3) + 256;
}

/** Returns the buckets per unit of time that the queue should be rebuilt with, or 0 if it is good as it is. */
export function review(perTime: f64, now: f64, heapSize: u32): f64 {
  const eventsPerTime = <f64>events / (now - startTime);
  const eventsPerBucket = <f64>events / <f64>(buckets + 1);
  let wanted = perTime * sqrt(<f64>(late + 1) / (BUCKET_COST * <f64>(buckets + 1)));
  if (wanted < perTime && eventsPerBucket > FULL_BUCKET / 4) wanted = perTime;
  if (eventsPerTime > 0 && eventsPerTime < Infinity) {
    if (eventsPerBucket < 2) wanted = min(wanted, eventsPerTime / 4);
    wanted = max(wanted, eventsPerTime / FULL_BUCKET);
  }
  wanted = min(max(wanted, 1e-300), 1e300);
  const cursorRanAhead = behind > events >> 2 && heapSize > 256;
  events = buckets = late = behind = 0;
  startTime = now;
  return wanted > 1.5 * perTime || 1.5 * wanted < perTime || cursorRanAhead ? wanted : 0;
}

/* @inline */ export function fitIsDue(population: u32): bool {
  return !fitted && population > LONG_QUEUE;
}

/**
 * Like `review`, but from the events of one bucket. The first width is a guess, and sorting a bucket that holds most
 * of the queue would take as much memory again.
 */
export function fit(perTime: f64, bucket: usize): f64 {
  let count: f64 = 0;
  let least = Infinity;
  let most: f64 = 0;
  for (let chain = bucket; chain; chain = restOf(chain)) {
    for (let event = chain, end = chunkEnd(chain); event < end; event += eventBytes, count++) {
      least = min(least, timeOf(event));
      most = max(most, timeOf(event));
    }
  }
  fitted = true;
  const wanted = count / FULL_BUCKET / (most - least);
  return count > 16 * FULL_BUCKET && wanted > 2 * perTime && wanted < 1e300 ? wanted : 0;
}
