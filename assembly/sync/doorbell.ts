// How a thread with nothing to run waits. It spins briefly, then sleeps until the markers that its round lacks are in:
// waking it for each of them would cost more than the round.
import { DoorbellAt, HeaderAt, Size } from "../layout";
import { self, threadCount } from "../thread";
import { linkBetween } from "./link";

/* @inline */ function doorbellOf(thread: u32): usize {
  return load<usize>(HeaderAt.Links) + thread * Size.Doorbell;
}

/** Call after publishing. The sleeper looks at its links after it sets `Awaited`, so one of the two sees the other. */
export function ring(thread: u32, markers: i32): void {
  const doorbell = doorbellOf(thread);
  if (
    atomic.load<i32>(doorbell, DoorbellAt.Awaited) <= 0 ||
    atomic.sub<i32>(doorbell, markers, DoorbellAt.Awaited) > markers
  )
    return;
  atomic.store<i32>(doorbell, 0, DoorbellAt.Asleep);
  atomic.notify(doorbell + DoorbellAt.Asleep, 1);
}

export function waitForMarkers(markers: u32, spins: u32, milliseconds: f64): void {
  for (let spin: u32 = 0; spin < spins; spin++) if (hasMail()) return;
  const doorbell = doorbellOf(self);
  atomic.store<i32>(doorbell, 1, DoorbellAt.Asleep);
  atomic.store<i32>(doorbell, markers, DoorbellAt.Awaited);
  if (!hasMail()) atomic.wait<i32>(doorbell + DoorbellAt.Asleep, 1, <i64>(milliseconds * 1e6));
  atomic.store<i32>(doorbell, 0, DoorbellAt.Awaited);
}

function hasMail(): bool {
  for (let from: u32 = 0; from < threadCount; from++)
    if (from != self && linkBetween(from, self).refresh()) return true;
  return false;
}
