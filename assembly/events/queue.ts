// The pending set. Records after the wheel's cursor lie in its buckets. The bucket at the cursor is sorted into a run,
// and whatever arrives for it or before it goes into a heap. So the first event heads the run or the heap.
import { allocate, free } from "../memory";
import { eventBytes } from "../thread";
import { chunkEnd, extend, freeChain, freeChunk, join } from "./chain";
import { Heap } from "./heap";
import { before, copyAs, copyEvent, copyFreshEvent, timeBitsOf, timeOf } from "./record";
import { ENTRY_BYTES, recordOf, setRecord, sortChain, sorted } from "./sort";
import { anchor, bucketOf, bucketsPerTime, cursor, placeIn, setUpWheel, takeAll, takeBucket } from "./wheel";
import { fit, fitIsDue, noteBucket, noteHeapEvent, noteLate, review, reviewIsDue } from "./width";

export let population: u32 = 0;
let heap = changetype<Heap>(0);
/** The entries of the run that are left. */
export let runAt: usize = 0;
export let runEnd: usize = 0;
/** The chain that the run points into. */
let runChain: usize = 0;
/** The time of the last event taken. */
let now: f64 = 0;

export function setUpQueue(): void {
  setUpWheel();
  heap = Heap.make();
}

/* @inline */ export function insertAs(event: usize, fresh: bool): void {
  population++;
  const bucket = bucketOf(timeOf(event));
  if (bucket > cursor) copyAs(placeIn(bucket), event, fresh);
  else insertInHeap(event, bucket);
}

export function insert(event: usize): void {
  insertAs(event, false);
}

function insertInHeap(event: usize, bucket: i64): void {
  // No width would keep an event out of a bucket that ends at its very time.
  const tied = runAt != runEnd && timeOf(event) == timeOf(recordOf(runEnd - ENTRY_BYTES));
  if (timeOf(event) > now && !tied) noteLate(bucket == cursor);
  const item = allocate(eventBytes);
  copyFreshEvent(item, event);
  heap.push(item);
}

/** The first record, or 0. The address holds until the next `peek`, `drop`, `mergeAt` or rebuild. */
export function peek(): usize {
  if (runAt == runEnd) return peekPastRun();
  const first = recordOf(runAt);
  return heap.size && inline.always(before(heap.first, first)) ? heap.first : first;
}

/** Removes the record that `peek` gave. */
export function drop(first: usize): void {
  population--;
  now = timeOf(first);
  if (runAt != runEnd && first == recordOf(runAt)) runAt += ENTRY_BYTES;
  else {
    dropFromHeap();
    if (reviewIsDue(population)) reviewWidth();
  }
}

/** The bits of a time before which the run holds all records. */
/* @inline */ export function runHorizon(): u64 {
  return heap.size ? timeBitsOf(heap.first) : u64.MAX_VALUE;
}

/**
 * Makes the run's entry at `offset` the next in order, which may move the heap's first record there. That takes the
 * place of one that has been dropped. Returns false if there is no such entry.
 */
export function mergeAt(offset: u32): bool {
  const entry = runAt + offset;
  if (!heap.size || (entry != runEnd && inline.always(before(recordOf(entry), heap.first)))) return entry != runEnd;
  if (!runChain || runAt == sorted || reviewIsDue(population)) return false;
  runAt -= ENTRY_BYTES;
  const record = recordOf(runAt);
  for (let at = runAt; at < runAt + offset; at += ENTRY_BYTES) setRecord(at, recordOf(at + ENTRY_BYTES));
  setRecord(runAt + offset, record);
  copyEvent(record, heap.first);
  dropFromHeap();
  return true;
}

/** Removes an entry of the run. Those before it move up by one. */
export function dropAt(entry: usize): void {
  const record = recordOf(entry);
  for (; entry > runAt; entry -= ENTRY_BYTES) setRecord(entry, recordOf(entry - ENTRY_BYTES));
  setRecord(entry, record);
  runAt += ENTRY_BYTES;
  population--;
}

/** Removes the first records of the run, of which there are this many. */
/* @inline */ export function dropFromRun(count: u32): void {
  population -= count;
  runAt += count * ENTRY_BYTES;
  now = timeOf(recordOf(runAt - ENTRY_BYTES));
}

function dropFromHeap(): void {
  const item = heap.first;
  heap.dropFirst();
  free(item, eventBytes);
  noteHeapEvent();
}

function peekPastRun(): usize {
  if (!heap.size && reviewIsDue(population)) reviewWidth();
  if (heap.size) return heap.first;
  freeChain(runChain);
  runChain = takeBucket();
  if (!runChain) return 0;
  if (fitIsDue(population) && fitWidth()) return peekPastRun();
  runEnd = sortChain(runChain);
  runAt = sorted;
  noteBucket((runEnd - runAt) / ENTRY_BYTES);
  return recordOf(runAt);
}

function reviewWidth(): void {
  const perTime = review(bucketsPerTime, now, heap.size);
  if (perTime != 0) refill(empty(perTime));
}

/** Call with a bucket that is taken but not yet sorted. Returns whether it went back into a rebuilt queue. */
function fitWidth(): bool {
  const bucket = runChain;
  const perTime = fit(bucketsPerTime, bucket);
  if (perTime == 0) return false;
  runChain = 0;
  refill(join(bucket, empty(perTime)));
  return true;
}

function refill(records: usize): void {
  for (let chain = records; chain; chain = freeChunk(chain)) {
    for (let event = chain, end = chunkEnd(chain); event < end; event += eventBytes) insert(event);
  }
}

/** Takes every record out as one chain, and anchors the wheel at the present with this many buckets a unit of time. */
export function empty(perTime: f64): usize {
  let chain = takeAll();
  for (; runAt != runEnd; runAt += ENTRY_BYTES) copyEvent((chain = extend(chain)), recordOf(runAt));
  freeChain(runChain);
  runChain = 0;
  while (heap.size) {
    const item = heap.takeAny();
    copyEvent((chain = extend(chain)), item);
    free(item, eventBytes);
  }
  population = 0;
  anchor(now, perTime);
  return chain;
}
