// Completes the sends that a handler left on the desk, and gets them on their way.
import { current, notice } from "./desk";
import { insert, insertAs } from "./events/queue";
import { copyFreshEvent, targetOf, timeBitsOf, timeOf } from "./events/record";
import { held, lazy, matchHeld, retainForTrail } from "./history/cancellation";
import { addItem } from "./history/trail";
import { DeskAt, EventAt, Notice, ProcessAt } from "./layout";
import { deliverAs } from "./sync/delivery";
import { eventBytes, processAt } from "./thread";

export const enum Sending {
  /** There is one thread. */
  Alone,
  /** The sends will never be undone. */
  Final,
  Undoable,
}

let lastUid: u32 = 0;

export function setUpSends(firstUid: u32): void {
  lastUid = firstUid | 1;
}

/** Takes the sends of an event that is on the desk alone. */
/* @inline */ export function takeSends(sendCount: u32, sending: Sending): void {
  const first = current + DeskAt.Sends;
  const end = first + sendCount * eventBytes;
  completeKeys(current, processAt(targetOf(current)), first, end, sending);
  for (let send = first; send < end; send += eventBytes) {
    if (sending == Sending.Alone) {
      insertAs(send, true);
      continue;
    }
    if (sending == Sending.Undoable) {
      const stands = held.size != 0 && matchHeld(send);
      copyFreshEvent(addItem(), send);
      if (stands) continue;
      if (lazy) retainForTrail(send);
    }
    notice(Notice.Sent, send);
    deliverAs(send, true);
  }
}

/** Gives the sends of one event their order keys and uids. */
/* @inline */ export function completeKeys(
  cause: usize,
  process: usize,
  first: usize,
  end: usize,
  sending: Sending,
): void {
  const now = timeOf(cause);
  let origin = ((<u64>(targetOf(cause) + 1)) << 32) | load<u32>(process, ProcessAt.Sequence);
  if (first == end) return;
  let send = first;
  do {
    store<f64>(send, now, EventAt.Rank);
    if (timeBitsOf(send) == timeBitsOf(cause))
      store<f64>(send, min(load<f64>(cause, EventAt.Rank), 0) - 1, EventAt.Rank);
    store<u64>(send, origin++, EventAt.Sequence);
    store<u32>(send, sending == Sending.Alone ? 1 : (lastUid += 2), EventAt.Uid);
  } while ((send += eventBytes) < end);
  store<u32>(process, <u32>origin, ProcessAt.Sequence);
}

/** Queues the complete record that the host has put at `DeskAt.Shown`. One without a uid gets a new one. */
export function enqueueShown(): void {
  const event = current + DeskAt.Shown;
  if (!load<u32>(event, EventAt.Uid)) store<u32>(event, (lastUid += 2), EventAt.Uid);
  insert(event);
}
