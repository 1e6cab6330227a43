// Removes what will never run: anti-messages with their twins, and disarmed timers. Most goes when it reaches the
// front of the queue. What lies far ahead is swept out once it outnumbers the live events.
import { count } from "../counters";
import { notice, show } from "../desk";
import { listed, release, takeDisarmed } from "../host";
import { Counter, Notice } from "../layout";
import { freeChain } from "./chain";
import { empty, insert, population } from "./queue";
import { areTwins, attachmentOf, isAnti } from "./record";
import { ENTRY_BYTES, recordOf, sortChain, sorted } from "./sort";
import { bucketsPerTime } from "./wheel";

/** An estimate of the dead records in the queue. */
let deadCount: i32 = 0;

export function noteDead(records: i32): void {
  deadCount = max(deadCount + records, 0);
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
  return attachmentOf(event) < 0 && askIfDisarmed(event);
}

function askIfDisarmed(timer: usize): bool {
  show(timer);
  if (!takeDisarmed(attachmentOf(timer))) return false;
  noteDead(-1);
  return true;
}

export function sweepIfCluttered(): void {
  if (<u32>deadCount > (population >> 1) + 1024) sweep(false);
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
    } else if (!isDisarmed(event)) {
      insert(event);
      if (listing) {
        show(event);
        listed();
      }
    }
  }
  freeChain(chain);
  deadCount = 0;
}
