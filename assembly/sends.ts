// Completes the sends that a handler left on the desk, and gets them on their way.
import { current, notice } from "./desk";
import { insert, insertFresh } from "./events/queue";
import { attachmentOf, copyFreshEvent, targetOf, timeOf } from "./events/record";
import { held, lazy, matchHeld } from "./history/cancellation";
import { addItem } from "./history/trail";
import { retain } from "./host";
import { DeskAt, EventAt, Notice, ProcessAt } from "./layout";
import { deliverFresh } from "./sync/delivery";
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

/* @inline */ export function takeSends(sendCount: u32, sending: Sending): void {
  const cause = current;
  const sender = targetOf(cause);
  const process = processAt(sender);
  const now = timeOf(cause);
  let sequence = load<u32>(process, ProcessAt.Sequence);
  store<u32>(process, sequence + sendCount, ProcessAt.Sequence);
  for (let send = cause + DeskAt.Sends; sendCount; sendCount--, send += eventBytes) {
    store<f64>(send, timeOf(send) == now ? min(load<f64>(cause, EventAt.Rank), 0) - 1 : now, EventAt.Rank);
    store<u64>(send, ((<u64>(sender + 1)) << 32) | sequence++, EventAt.Sequence);
    if (sending == Sending.Alone) {
      store<u32>(send, 1, EventAt.Uid);
      insertFresh(send);
      continue;
    }
    store<u32>(send, (lastUid += 2), EventAt.Uid);
    if (sending == Sending.Final) {
      notice(Notice.Sent, send);
      deliverFresh(send, sender);
    } else {
      const stands = held.size != 0 && matchHeld(send);
      copyFreshEvent(addItem(), send);
      if (!stands) {
        if (attachmentOf(send) > 0 && lazy) retain(attachmentOf(send));
        notice(Notice.Sent, send);
        deliverFresh(send, sender);
      }
    }
  }
}

/** Queues the complete record that the host has put at `DeskAt.Shown`. One without a uid gets a new one. */
export function enqueueShown(): void {
  const event = current + DeskAt.Shown;
  if (!load<u32>(event, EventAt.Uid)) store<u32>(event, (lastUid += 2), EventAt.Uid);
  insert(event);
}
