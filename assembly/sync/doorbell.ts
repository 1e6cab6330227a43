// How a thread with nothing to run waits. It spins briefly, then sleeps until the markers that its round lacks are in:
// waking it for each of them would cost more than the round.
import { HeaderAt, Size } from "../layout";
import { self, threadCount } from "../thread";
import { linkBetween } from "./link";

/** Offsets in a doorbell: how many more markers its thread waits for, and the word that it sleeps on. */
const AWAITED: u32 = 0;
const ASLEEP: u32 = 4;

/* @inline */ function doorbellOf(thread: u32): usize {
  return load<usize>(HeaderAt.Links) + thread * Size.Doorbell;
}

/** Call after publishing. The sleeper looks at its links after it sets `AWAITED`, so one of the two sees the other. */
export function ring(thread: u32, markers: i32): void {
  const doorbell = doorbellOf(thread);
  if (atomic.load<i32>(doorbell, AWAITED) <= 0 || atomic.sub<i32>(doorbell, markers, AWAITED) > markers) return;
  atomic.store<i32>(doorbell, 0, ASLEEP);
  atomic.notify(doorbell + ASLEEP, 1);
}

export function waitForMarkers(markers: u32, spins: u32, milliseconds: f64): void {
  for (let spin: u32 = 0; spin < spins; spin++) if (hasMail()) return;
  const doorbell = doorbellOf(self);
  atomic.store<i32>(doorbell, 1, ASLEEP);
  atomic.store<i32>(doorbell, markers, AWAITED);
  if (!hasMail()) atomic.wait<i32>(doorbell + ASLEEP, 1, <i64>(milliseconds * 1e6));
  atomic.store<i32>(doorbell, 0, AWAITED);
}

function hasMail(): bool {
  for (let from: u32 = 0; from < threadCount; from++)
    if (from != self && linkBetween(from, self).refresh()) return true;
  return false;
}
