// Sorts a chain in linear time. Entries are dealt into about as many bins as there are entries, by one part of the
// key. A crowded bin is dealt again, by the next part if this one is tied, and an insertion sort finishes the rest.
import { EventAt } from "../layout";
import { allocate, free } from "../memory";
import { eventBytes, processAt } from "../thread";
import { chunkEnd, restOf, touchChain } from "./chain";
import { before, targetOf, timeBitsOf, uidOf } from "./record";

/** An entry is a part of a record's key, as 64 bits, then the record's address; at first also its target's. */
export const ENTRY_BYTES: u32 = 16;
const TARGET_AT: u32 = 12;
const CROWD: u32 = 12;

/** The entries in order. They hold until the next sort. */
export let sorted: usize = 0;
let unsorted: usize = 0;
let bins: usize = 0;
let capacityBytes: u32 = 0;
/** Keeps the loads that fetch records from being optimised away. */
export let touched: u32 = 0;

/* @inline */ export function recordOf(entry: usize): usize {
  return load<usize>(entry, 8);
}

/* @inline */ export function setRecord(entry: usize, record: usize): void {
  store<usize>(entry, record, 8);
}

/* @inline */ function put(entry: usize, key: u64, record: usize): void {
  store<u64>(entry, key);
  setRecord(entry, record);
}

/** Sorts into `sorted` and returns the end. */
export function sortChain(chain: usize): usize {
  let bytes: u32 = 0;
  let least = u64.MAX_VALUE;
  let most: u64 = 0;
  // The records and their targets are fetched in loops that do little else, so that many cache misses overlap.
  let sum = touchChain(chain);
  const step = eventBytes;
  for (; chain; chain = restOf(chain)) {
    if (bytes + 32 * ENTRY_BYTES > capacityBytes) grow(bytes);
    let entry = unsorted + bytes;
    for (let event = chain, end = chunkEnd(chain); event < end; event += step, entry += ENTRY_BYTES) {
      const key = timeBitsOf(event);
      put(entry, key, event);
      store<usize>(entry, processAt(targetOf(event)), TARGET_AT);
      least = min(least, key);
      most = max(most, key);
    }
    bytes = entry - unsorted;
  }
  for (let entry = unsorted, end = entry + bytes; entry < end; entry += ENTRY_BYTES)
    sum += load<u32>(load<usize>(entry, TARGET_AT));
  touched += sum;
  deal(0, bytes, least, most, EventAt.Time);
  return sorted + bytes;
}

/** Moves a range of entries, whose keys are `part` and lie from `least` to `most`, from `unsorted` to `sorted`. */
function deal(from: u32, to: u32, least: u64, most: u64, part: u32): void {
  const count = (to - from) / ENTRY_BYTES;
  const source = unsorted;
  const target = sorted;
  if (count <= 4 || least == most) {
    for (let at = from; at < to; at += ENTRY_BYTES) put(target + at, load<u64>(source + at), recordOf(source + at));
    if (count <= CROWD || part == EventAt.Uid) insertionSort(target + from, target + to);
    else sortRange(from, to, part + 8);
    return;
  }
  const shift = <u64>max(<i32>clz(count) + 32 - <i32>clz(most - least) - 1, 0);
  const firstBin = bins;
  const binsEnd = firstBin + ((<u32>((most - least) >> shift)) << 2) + 4;
  for (let bin = firstBin; bin < binsEnd; bin += 16) v128.store(bin, i64x2(0, 0));
  for (let entry = source + from; entry < source + to; entry += ENTRY_BYTES) {
    const bin = firstBin + ((<u32>((load<u64>(entry) - least) >> shift)) << 2);
    store<u32>(bin, load<u32>(bin) + ENTRY_BYTES);
  }
  let fullest: u32 = 0;
  for (let bin = firstBin, start = target + from; bin < binsEnd; bin += 4) {
    const bytes = load<u32>(bin);
    store<usize>(bin, start);
    start += bytes;
    fullest |= bytes;
  }
  for (let entry = source + from; entry < source + to; entry += ENTRY_BYTES) {
    const key = load<u64>(entry);
    const bin = firstBin + ((<u32>((key - least) >> shift)) << 2);
    const place = load<usize>(bin);
    store<usize>(bin, place + ENTRY_BYTES);
    put(place, key, recordOf(entry));
  }
  if (fullest < 16 * ENTRY_BYTES) insertionSort(target + from, target + to);
  else sortEachBin(from, to, least, shift, part);
}

function sortEachBin(from: u32, to: u32, least: u64, shift: u64, part: u32): void {
  while (from < to) {
    const bin = (load<u64>(sorted + from) - least) >> shift;
    let end = from + ENTRY_BYTES;
    while (end < to && (load<u64>(sorted + end) - least) >> shift == bin) end += ENTRY_BYTES;
    if (end - from > CROWD * ENTRY_BYTES) sortRange(from, end, part);
    else insertionSort(sorted + from, sorted + end);
    from = end;
  }
}

/** Sorts a range of `sorted` whose records agree in all parts of the key before `part`. */
function sortRange(from: u32, to: u32, part: u32): void {
  let least = u64.MAX_VALUE;
  let most: u64 = 0;
  for (let at = from; at < to; at += ENTRY_BYTES) {
    const event = recordOf(sorted + at);
    const key = part == EventAt.Uid ? <u64>uidOf(event) : load<u64>(event + part);
    put(unsorted + at, key, event);
    least = min(least, key);
    most = max(most, key);
  }
  deal(from, to, least, most, part);
}

function insertionSort(first: usize, end: usize): void {
  for (let next = first + ENTRY_BYTES; next < end; next += ENTRY_BYTES) {
    const key = load<u64>(next);
    if (key > load<u64>(next - ENTRY_BYTES)) continue;
    const event = recordOf(next);
    let hole = next;
    do {
      const other = hole - ENTRY_BYTES;
      const otherKey = load<u64>(other);
      if (key > otherKey || (key == otherKey && !before(event, recordOf(other)))) break;
      put(hole, otherKey, recordOf(other));
      hole = other;
    } while (hole > first);
    put(hole, key, event);
  }
}

function grow(usedBytes: u32): void {
  const old = unsorted;
  const oldBytes = capacityBytes;
  capacityBytes = max(capacityBytes << 1, 4096);
  unsorted = allocate(capacityBytes);
  memory.copy(unsorted, old, usedBytes);
  if (oldBytes) {
    free(old, oldBytes);
    free(sorted, oldBytes);
    free(bins, oldBytes);
  }
  sorted = allocate(capacityBytes);
  bins = allocate(capacityBytes);
}
