// Global virtual time, as a full order key, by rounds of markers in the links (after Mattern, 1993). Nobody blocks.
//
// A thread reports in round r once it has every marker of round r - 1. Links keep their order, so it then has all
// that others sent before those markers. Its report is the least of its pending events and of what it has sent since
// its last report, which covers everything still in flight. Each thread takes the least report for itself, so all
// agree on the GVT of every round. No thread gets more than one round ahead, so two tallies are enough.
import { count } from "../counters";
import { before, copyKey, KEY_BYTES, setKey, timeBitsOf } from "../events/record";
import { Counter, EventAt, Invariant, Marker } from "../layout";
import { reserveZeroed } from "../memory";
import { check, self, threadCount } from "../thread";
import { ring } from "./doorbell";
import { halted, haltKey } from "./halt";
import { linkBetween } from "./link";

/** The reports of one round, as far as they are in. */
@unmanaged
class Tally {
  reports: u32;
  flags: u32;

  /* @inline */ get least(): usize {
    return changetype<usize>(this) + 16;
  }

  reset(): void {
    this.reports = this.flags = 0;
    setKey(this.least, Infinity);
  }

  add(key: usize, flags: u32): void {
    this.reports++;
    this.flags |= flags & Marker.Pause;
    if (before(this.least, key)) return;
    // The sender of a halting event may report the same key. The tally must not depend on which report comes first.
    if (before(key, this.least)) this.flags &= ~Marker.Halt;
    copyKey(this.least, key);
    this.flags |= flags & Marker.Halt;
  }
}

/** No event up to and including this key can be undone. */
export let gvt: usize = 0;
let leastSent: usize = 0;
let tallies: usize = 0;
let round: u32 = 0;

export function setUpGvt(firstRound: u32): void {
  gvt = reserveZeroed(256);
  leastSent = gvt + KEY_BYTES;
  tallies = gvt + 128;
  round = firstRound;
  setKey(leastSent, Infinity);
  tallyOf(0).reset();
  tallyOf(1).reset();
}

/* @inline */ function tallyOf(anyRound: u32): Tally {
  return changetype<Tally>(tallies + ((anyRound & 1) << 6));
}

/* @inline */ export function noteSent(event: usize): void {
  if (timeBitsOf(event) <= timeBitsOf(leastSent) && before(event, leastSent)) copyKey(leastSent, event);
}

export function takeMarker(marker: usize): void {
  const flags = load<u32>(marker, EventAt.Route);
  tallyOf(flags & Marker.OddRound).add(marker, flags);
}

export function missingReports(): u32 {
  return threadCount - tallyOf(round).reports;
}

/** Starts this thread's part in the next round. `first` is its first pending record, or 0. */
export function report(first: usize, flags: u32): void {
  const key = leastSent;
  if (first && before(first, key)) copyKey(key, first);
  if (halted && before(haltKey, key)) {
    copyKey(key, haltKey);
    flags |= Marker.Halt;
  }
  flags |= ++round & Marker.OddRound;
  tallyOf(round).add(key, flags);
  for (let to: u32 = 0; to < threadCount; to++) {
    if (to == self) continue;
    const link = linkBetween(self, to);
    const marker = link.place();
    copyKey(marker, key);
    store<i32>(marker, Marker.Target, EventAt.Target);
    store<u32>(marker, flags, EventAt.Route);
    store<i32>(marker, 0, EventAt.Attachment);
    link.publish();
    ring(to, 1);
  }
  setKey(leastSent, Infinity);
}

/** Ends a round whose reports are all in, and returns its flags. */
export function finishRound(): u32 {
  const tally = tallyOf(round);
  const flags = tally.flags;
  check(!before(tally.least, gvt), Invariant.GvtNeverFalls);
  copyKey(gvt, tally.least);
  count(Counter.GvtRounds);
  tally.reset();
  return flags;
}

/** Ends a round that served only to empty the links. */
export function discardRound(): void {
  tallyOf(round).reset();
}

/** Between runs, events may be injected behind the last GVT. */
export function resetGvt(): void {
  setKey(gvt, 0);
}
