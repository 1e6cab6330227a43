// The processed-event history: one ring a thread, in the order of execution, chained by process through the saved
// `ProcessAt.LastSlot`. Positions run freely and wrap; only their differences and low bits are ever used.
//
//   | Entry | the event's record | the process record before the event |      one slot
//
// A chain may end in a slot that has since been reused. It then holds another process, or an event that was undone.
import { before, copyEvent, copyRest, targetOf } from "../events/record";
import { ProcessAt } from "../layout";
import { reserve } from "../memory";
import { eventBytes, processAt, processBytes } from "../thread";

export const enum Flag {
  Undone = 1,
  /** The host keeps something for this event, and wants to hear when it commits. */
  Kept = 2,
  /** The event stopped the run or threw. */
  Halts = 4,
}

const ENTRY_BYTES: u32 = 16;

@unmanaged
export class Entry {
  flags: u32;
  /** The event's part of the trail. */
  trailStart: u32;
  trailEnd: u32;
  /** What the host keeps for it. */
  keptBytes: u32;

  /* @inline */ get event(): usize {
    return changetype<usize>(this) + ENTRY_BYTES;
  }

  /* @inline */ get processBefore(): usize {
    return changetype<usize>(this) + ENTRY_BYTES + eventBytes;
  }
}

export let head: u32 = 0;
export let tail: u32 = 0;
export let capacity: u32 = 0;
/** The sum of `keptBytes` over the live entries. */
export let keptBytes: u64 = 0;
let slots: usize = 0;
let slotBytes: u32 = 0;

export function setUpLog(slotCount: u32, firstPosition: u32): void {
  capacity = slotCount;
  head = tail = firstPosition;
  slotBytes = ENTRY_BYTES + eventBytes + processBytes;
  slots = reserve(slotCount * slotBytes);
  for (let slot: u32 = 0; slot < slotCount; slot++) entryAt(slot).flags = Flag.Undone;
}

/* @inline */ export function slotOf(position: u32): u32 {
  return position & (capacity - 1);
}

/* @inline */ export function entryAt(position: u32): Entry {
  return changetype<Entry>(slots + slotOf(position) * slotBytes);
}

/* @inline */ export function copyProcess(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
  if (processBytes > 32) v128.store(to, v128.load(from, 32), 32);
  if (processBytes > 48) copyRest(to, from, processBytes);
}

/** Records that `event` is about to run, in a free slot from the head on. */
/* @inline */ export function writeEntry(slot: u32, event: usize, process: usize): Entry {
  const entry = changetype<Entry>(slots + slot * slotBytes);
  entry.flags = entry.keptBytes = 0;
  inline.always(copyEvent(entry.event, event));
  copyProcess(entry.processBefore, process);
  store<u32>(process, slot, ProcessAt.LastSlot);
  return entry;
}

/** Of the entries that were written from the head on, keeps the first and takes back the rest, which did not run. */
/* @inline */ export function advanceHead(kept: u32, written: u32): void {
  for (let i = kept; i < written; i++) {
    const entry = entryAt(head + i);
    entry.flags = Flag.Undone;
    store<u32>(
      processAt(targetOf(entry.event)),
      load<u32>(entry.processBefore, ProcessAt.LastSlot),
      ProcessAt.LastSlot,
    );
  }
  head += kept;
}

/** The slot of the last event of process `id`, if that is not before `key`; else -1. */
/* @inline */ export function lastSlotFrom(id: u32, key: usize): i32 {
  const slot = load<u32>(processAt(id), ProcessAt.LastSlot);
  const entry = entryAt(slot);
  return entry.flags & Flag.Undone || targetOf(entry.event) != id || before(entry.event, key) ? -1 : slot;
}

/** The host keeps this much for the event that it is running, and wants to hear when that commits. */
export function keep(slot: u32, bytes: u32): void {
  const entry = entryAt(slot);
  entry.flags |= Flag.Kept;
  entry.keptBytes += bytes;
  keptBytes += bytes;
}

export function letGo(entry: Entry): void {
  keptBytes -= entry.keptBytes;
}

/* @inline */ export function advanceTail(position: u32): void {
  tail = position;
}
