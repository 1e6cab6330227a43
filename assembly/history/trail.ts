// What uncommitted events did outside their process record, in the order done: a copy of each send, and the old
// value of each overwritten word. It is a ring of event records with free-running positions, and doubles when full.
import { copyEvent } from "../events/record";
import { EventAt } from "../layout";
import { allocate, free } from "../memory";
import { eventBytes } from "../thread";

/** The route of an item that holds overwritten words: their address is its target, and their value its time. */
const OVERWRITE: i32 = -1;

export let trailHead: u32 = 0;
export let trailTail: u32 = 0;
let capacity: u32 = 0;
let items: usize = 0;

export function setUpTrail(firstPosition: u32): void {
  trailHead = trailTail = firstPosition;
  capacity = 16;
  items = allocate(capacity * eventBytes);
}

/* @inline */ export function itemAt(position: u32): usize {
  return items + (position & (capacity - 1)) * eventBytes;
}

/* @inline */ export function addItem(): usize {
  if (trailHead - trailTail == capacity) grow();
  return itemAt(trailHead++);
}

/** Adds this many records, which lie in a row. */
export function addItems(records: usize, count: u32): void {
  while (trailHead - trailTail + count > capacity) grow();
  const beforeWrap = min(count, capacity - (trailHead & (capacity - 1)));
  memory.copy(itemAt(trailHead), records, beforeWrap * eventBytes);
  if (beforeWrap < count) memory.copy(items, records + beforeWrap * eventBytes, (count - beforeWrap) * eventBytes);
  trailHead += count;
}

/* @inline */ export function forgetBefore(position: u32): void {
  trailTail = position;
}

/** Saves the aligned eight bytes around word number `word` of the memory. */
export function logWord(word: u32): void {
  const item = addItem();
  const address = (word & ~1) << 2;
  store<u64>(item, load<u64>(address), EventAt.Time);
  store<usize>(item, address, EventAt.Target);
  store<i32>(item, OVERWRITE, EventAt.Route);
  store<i32>(item, 0, EventAt.Attachment);
}

/** Puts the old words back and returns true, or returns false if the item is a send. */
export function restoreWords(item: usize): bool {
  if (load<i32>(item, EventAt.Route) != OVERWRITE) return false;
  store<u64>(load<usize>(item, EventAt.Target), load<u64>(item, EventAt.Time));
  return true;
}

function grow(): void {
  const larger = allocate(2 * capacity * eventBytes);
  for (let position = trailTail; position != trailHead; position++) {
    copyEvent(larger + (position & (2 * capacity - 1)) * eventBytes, itemAt(position));
  }
  free(items, capacity * eventBytes);
  items = larger;
  capacity *= 2;
}
