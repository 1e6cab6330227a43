// The event loop of a run on one thread, which keeps no history.
import { offer, offered, settle } from "./batch";
import { count } from "./counters";
import { current } from "./desk";
import { isDisarmed } from "./events/annihilation";
import { drop, peek } from "./events/queue";
import { copyEvent, targetOf, timeOf } from "./events/record";
import { Counter, Step } from "./layout";
import { Sending, takeSends } from "./sends";
import { processAt, setClock } from "./thread";

/** Events from this time on do not run. */
export let until: f64 = 0;

export function setUntil(time: f64): void {
  // Adding 0 turns -0, whose bits would sort last, into 0.
  until = time + 0;
}

/** Takes the sends on the desk, and puts up to `limit` more events there. Returns 0, or `Step.Paused`. */
export function nextAlone(ran: u32, sendCount: u32, limit: u32): i32 {
  if (offered()) settleAlone(ran);
  else takeSendsAlone(sendCount);
  while (true) {
    const event = inline.always(peek());
    if (!event || timeOf(event) >= until) return Step.Paused;
    if (!isDisarmed(event)) break;
    drop(event);
  }
  if (limit == 1 || !offerAlone(limit)) begin(peek());
  return 0;
}

export function takeSendsAlone(sendCount: u32): void {
  takeSends(sendCount, Sending.Alone);
}

function offerAlone(limit: u32): bool {
  return offer(limit, until, false);
}

export function settleAlone(ran: u32): void {
  settle(ran, Sending.Alone);
}

/* @inline */ function begin(event: usize): void {
  copyEvent(current, event);
  count(Counter.Processed);
  setClock(processAt(targetOf(event)), event);
  inline.always(drop(event));
}
