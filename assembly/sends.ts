// Completes the sends that a handler left on the desk, and gets them on their way.
import { current, notice } from "./desk";
import { insert, insertAs } from "./events/queue";
import { attachmentOf, copyAs, copyEvent, targetOf, timeBitsOf, timeOf } from "./events/record";
import { held, lazy, matchHeld } from "./history/cancellation";
import { addItem } from "./history/trail";
import { retain } from "./host";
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
    if (sending == Sending.Undoable && held.size != 0 && matchHeld(send)) copyEvent(addItem(), send);
    else post(send, sending, true);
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
  for (let send = first; send < end; send += eventBytes) {
    store<f64>(send, now, EventAt.Rank);
    if (timeBitsOf(send) == timeBitsOf(cause))
      store<f64>(send, min(load<f64>(cause, EventAt.Rank), 0) - 1, EventAt.Rank);
    store<u64>(send, origin++, EventAt.Sequence);
    store<u32>(send, sending == Sending.Alone ? 1 : (lastUid += 2), EventAt.Uid);
  }
  store<u32>(process, <u32>origin, ProcessAt.Sequence);
}

/** Sends a complete record on its way. It is `fresh` if it was only just written. */
/* @inline */ export function post(send: usize, sending: Sending, fresh: bool): void {
  if (sending == Sending.Alone) return insertAs(send, fresh);
  if (sending == Sending.Undoable) {
    copyAs(addItem(), send, fresh);
    // Only an event that is on the desk alone sends attachments.
    if (fresh && attachmentOf(send) > 0 && lazy) retain(attachmentOf(send));
  }
  notice(Notice.Sent, send);
  deliverAs(send, fresh);
}

/** Queues the complete record that the host has put at `DeskAt.Shown`. One without a uid gets a new one. */
export function enqueueShown(): void {
  const event = current + DeskAt.Shown;
  if (!load<u32>(event, EventAt.Uid)) store<u32>(event, (lastUid += 2), EventAt.Uid);
  insert(event);
}
