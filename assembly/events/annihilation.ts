// Removes what will never run: anti-messages with their twins, and disarmed timers. Most goes when it reaches the
// front of the queue. What lies far ahead is swept out once it outnumbers the live events.
import { count } from "../counters";
import { notice, show } from "../desk";
import { listed, release, takeDisarmed } from "../host";
import { Counter, Notice } from "../layout";
import { eventBytes } from "../thread";
import { chunkEnd, freeChain, freeChunk } from "./chain";
import { empty, insert, population } from "./queue";
import { areTwins, attachmentOf, isAnti } from "./record";
import { ENTRY_BYTES, recordOf, sortChain, sorted } from "./sort";
import { bucketsPerTime } from "./wheel";

/** Estimates of the records in the queue that are anti-messages or their twins, and disarmed timers. */
let deadCount: i32 = 0;
let disarmedCount: i32 = 0;
/** This many are never worth a sweep. */
let tolerated: u32 = 0;

export function setUpAnnihilation(historySlots: u32): void {
  tolerated = min(historySlots >> 2, 1024);
}

export function noteDead(records: i32): void {
  deadCount = max(deadCount + records, 0);
}

export function noteDisarmedTimers(timers: i32): void {
  disarmedCount = max(disarmedCount + timers, 0);
}

/** Accounts for an event that has met its anti-message. The caller removes both. */
export function annihilate(twin: usize): void {
  count(Counter.Annihilations);
  notice(Notice.Annihilated, twin);
  if (attachmentOf(twin)) release(attachmentOf(twin));
  noteDead(-2);
}

/** Whether this is a disarmed timer, which the caller must then remove. */
/* @inline */ export function isDisarmed(event: usize): bool {
  return attachmentOf(event) < 0 && askIfDisarmed(event, true);
}

function askIfDisarmed(timer: usize, due: bool): bool {
  show(timer);
  if (!takeDisarmed(attachmentOf(timer), due)) return false;
  noteDisarmedTimers(-1);
  return true;
}

export function sweepIfCluttered(): void {
  if (<u32>(deadCount + disarmedCount) <= (population >> 1) + tolerated) return;
  if (deadCount > disarmedCount >> 2) sweep(false);
  else sweepTimers(false);
}

/** Needs no sort, since a timer with an anti-message never counts as disarmed. */
export function sweepTimers(listing: bool): void {
  for (let chain = empty(bucketsPerTime); chain; chain = freeChunk(chain)) {
    for (let event = chain, end = chunkEnd(chain); event < end; event += eventBytes) {
      if (attachmentOf(event) >= 0 || !askIfDisarmed(event, false)) putBack(event, listing);
    }
  }
  disarmedCount = 0;
}

/** Sweeps the whole queue. If `listing`, shows the host each record that stays, in order. */
export function sweep(listing: bool): void {
  const chain = empty(bucketsPerTime);
  const end = chain ? sortChain(chain) : sorted;
  for (let entry = sorted; entry < end; entry += ENTRY_BYTES) {
    const event = recordOf(entry);
    if (isAnti(event) && entry + ENTRY_BYTES < end && areTwins(event, recordOf(entry + ENTRY_BYTES))) {
      entry += ENTRY_BYTES;
      annihilate(recordOf(entry));
    } else if (!isDisarmed(event)) putBack(event, listing);
  }
  freeChain(chain);
  deadCount = disarmedCount = 0;
}

function putBack(event: usize, listing: bool): void {
  insert(event);
  if (!listing) return;
  show(event);
  listed();
}
