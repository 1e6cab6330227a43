// Hands the host several events in one call. They are the first of the queue's run, and stay there until it has run them.
// The host runs the first, and goes on until it has sent something that may come before the next. Then the batch is
// settled: the sends are taken, and what did not run is as if it had never been offered.
//
// The host also ends a batch when it disarms a timer in it. An event that turns out to need more of the kernel is singled
// out: the batch ends with it, and it is copied to the front of the desk.
import { count } from "./counters";
import { current, notice } from "./desk";
import { isDisarmed } from "./events/annihilation";
import { dropAt, dropFromRun, insertAs, mergeAt, runAt, runEnd, runHorizon } from "./events/queue";
import { attachmentOf, copyEvent, isAnti, targetOf, timeBitsOf, timeOf } from "./events/record";
import { ENTRY_BYTES, recordOf } from "./events/sort";
import { lazy, retainForTrail } from "./history/cancellation";
import { advanceHead, capacity, entryAt, head, lastSlotFrom, slotOf, writeEntry } from "./history/log";
import { addItems, trailHead } from "./history/trail";
import { Counter, DeskAt, EventAt, Notice, ProcessAt, Size } from "./layout";
import { completeKeys, Sending } from "./sends";
import { deliverAs } from "./sync/delivery";
import { eventBytes, processAt, setClock, tracing } from "./thread";

/** The size of the batch on the desk; 0 if an event is there alone, which has left the queue. */
/* @inline */ export function offered(): u32 {
  return load<u32>(current, DeskAt.BatchSize);
}

/** Offers up to `limit` events before the time `horizon`. Returns whether there are any. `peek` must have given a live one. */
/* @inline */ export function offer(limit: u32, horizon: f64, undoable: bool): bool {
  const firstSlot = undoable ? slotOf(head) : 0;
  // Slots within a batch do not wrap.
  const most = undoable ? min(limit, capacity - firstSlot) : limit;
  let size: u32 = 0;
  let place = current;
  while (size < most && mayOffer(size, horizon, undoable)) {
    // This loop makes no call, so that its values stay in registers. It leaves all that is in doubt to `mayOffer`.
    const clear = min(runHorizon(), reinterpret<u64>(horizon));
    const end = min(runEnd, runAt + most * ENTRY_BYTES);
    let entry = runAt + size * ENTRY_BYTES;
    let event = recordOf(entry);
    let process = undoable ? processAt(targetOf(event)) : 0;
    while (true) {
      if (undoable) writeEntry(firstSlot + size, event, process);
      inline.always(copyEvent(place, event));
      place += Size.LargestEvent;
      size++;
      if ((entry += ENTRY_BYTES) == end) break;
      event = recordOf(entry);
      if (timeBitsOf(event) >= clear || attachmentOf(event) < 0) break;
      if (!undoable) continue;
      process = processAt(targetOf(event));
      if (isAnti(event) || isOffered(process, firstSlot, size) || mayStraggle(event, process)) break;
    }
  }
  store<u32>(current, size, DeskAt.BatchSize);
  if (size == 0) return false;
  store<u64>(place, timeBitsOf(place - Size.LargestEvent) + 1, EventAt.Time);
  return true;
}

/** Brings the next record in order to its place in the run, and returns whether it may follow `size` others in a batch. */
function mayOffer(size: u32, horizon: f64, undoable: bool): bool {
  while (mergeAt(size * ENTRY_BYTES)) {
    const entry = runAt + size * ENTRY_BYTES;
    const event = recordOf(entry);
    if (timeOf(event) >= horizon) break;
    if (size > 0 && isDisarmed(event)) dropAt(entry);
    else if (!undoable) return true;
    else {
      const process = processAt(targetOf(event));
      if (isAnti(event) || isOffered(process, slotOf(head), size)) break;
      return !mayStraggle(event, process) || lastSlotFrom(targetOf(event), event) < 0;
    }
  }
  return false;
}

/** History holds the state before each event, so a process can be in a batch only once. */
/* @inline */ function isOffered(process: usize, firstSlot: u32, size: u32): bool {
  return load<u32>(process, ProcessAt.LastSlot) - firstSlot < size;
}

/* @inline */ function mayStraggle(event: usize, process: usize): bool {
  return timeBitsOf(event) <= load<u64>(process, ProcessAt.Clock);
}

/** Ends a batch whose first `ran` events have run, and takes their sends. */
/* @inline */ export function settle(ran: u32, sending: Sending): void {
  const desk = current;
  const first = desk + DeskAt.Sends;
  const firstItem = trailHead;
  let end = first;
  for (let i: u32 = 0, sendCount: u32 = 0; i < ran; i++) {
    const event = desk + i * Size.LargestEvent;
    const process = processAt(targetOf(event));
    const sendEnd = load<u32>(desk + (i << 2), DeskAt.SendEnds);
    if (sending == Sending.Undoable) {
      const entry = entryAt(head + i);
      entry.trailStart = firstItem + sendCount;
      entry.trailEnd = firstItem + (sendCount = sendEnd);
    }
    setClock(process, event);
    completeKeys(event, process, end, (end = first + sendEnd * eventBytes), sending);
  }
  if (sending == Sending.Undoable) {
    advanceHead(ran, offered());
    addItems(first, load<u32>(desk + ((ran - 1) << 2), DeskAt.SendEnds));
    if (lazy) for (let send = first; send < end; send += eventBytes) retainForTrail(send);
    if (tracing) trace(ran, end);
  }
  count(Counter.Processed, ran);
  dropFromRun(ran);
  store<u32>(desk, 0, DeskAt.BatchSize);
  for (let send = first; send < end; send += eventBytes) {
    if (sending == Sending.Alone) insertAs(send, false);
    else deliverAs(send, false);
  }
  copyEvent(desk, desk + (ran - 1) * Size.LargestEvent);
}

function trace(ran: u32, sendsEnd: usize): void {
  for (let i: u32 = 0; i < ran; i++) notice(Notice.Started, current + i * Size.LargestEvent);
  for (let send = current + DeskAt.Sends; send < sendsEnd; send += eventBytes) notice(Notice.Sent, send);
}
