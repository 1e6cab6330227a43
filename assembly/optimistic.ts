// The event loop of one thread among several: Time Warp (Jefferson, 1985).
import { until } from "./alone";
import { offer, offered, settle } from "./batch";
import { count } from "./counters";
import { current, notice } from "./desk";
import { annihilate, isDisarmed } from "./events/annihilation";
import { drop, peek } from "./events/queue";
import { areTwins, before, copyEvent, isAnti, targetOf, timeOf } from "./events/record";
import { cancelHeldBefore, held } from "./history/cancellation";
import { collectFossils } from "./history/fossils";
import { advanceHead, capacity, Entry, entryAt, Flag, head, keptBytes, slotOf, tail, writeEntry } from "./history/log";
import { rollBackFor, rollBackFrom } from "./history/rollback";
import { trailHead, trailTail } from "./history/trail";
import { Counter, Invariant, Notice, ProcessAt, Size, Step } from "./layout";
import { reserve } from "./memory";
import { Sending, takeSends } from "./sends";
import { gvt } from "./sync/gvt";
import { halted, haltKey, setHalt } from "./sync/halt";
import { phase, Phase, synchronise } from "./sync/rounds";
import { pollInterval, windowEvents } from "./sync/window";
import { check, eventBytes, processAt, setClock } from "./thread";

/** The entry of the event that the host is running, or null. */
let open: Entry | null = null;
let eventsUntilPoll: i32 = 0;
/** An event before this time may run without a closer look, if the history has room. */
let horizon: f64 = 0;
let windowTime: f64 = Infinity;
/** What uncommitted events may hold in memory. */
let speculationBytes: u64 = 0;
/** Whether the first event must not run before GVT has reached it. */
let postponed: bool = false;
let antiMessage: usize = 0;

export function setUpOptimism(window: f64, bytes: f64): void {
  windowTime = window;
  speculationBytes = <u64>bytes;
  antiMessage = reserve(Size.LargestEvent);
}

/** Takes the sends on the desk, and puts up to `limit` more events there. Returns the first one's history slot, or a `Step`. */
export function nextOptimistic(ran: u32, sendCount: u32, limit: u32): i32 {
  if (offered()) settleOptimistic(ran);
  else if (open) takeSendsOptimistic(sendCount);
  open = null;
  let polled = false;
  while (true) {
    if (--eventsUntilPoll < 0) {
      poll();
      if (phase != Phase.Running) return phase == Phase.Paused ? Step.Paused : Step.Blocked;
      polled = true;
    }
    let event = inline.always(peek());
    const isPlain = event != 0 && !held.size && !isAnti(event) && timeOf(event) < horizon && !isCrowded();
    if (!isPlain) event = admit();
    if (!event) {
      eventsUntilPoll = 0;
      if (polled) return Step.Blocked;
    } else if (isDisarmed(event)) drop(event);
    else return isPlain && limit > 1 && offerOptimistic(limit) ? slotOf(head) : start(peek());
  }
}

/* @inline */ function start(event: usize): i32 {
  const time = timeOf(event);
  const process = processAt(targetOf(event));
  copyEvent(current, event);
  drop(event);
  if (time <= timeOf(gvt)) check(!before(current, gvt), Invariant.NoEventBehindGvt);
  if (time <= load<f64>(process, ProcessAt.Clock)) rollBackFor(current);
  notice(Notice.Started, current);
  const entry = writeEntry(slotOf(head), current, process);
  entry.trailStart = entry.trailEnd = trailHead;
  open = entry;
  advanceHead(1, 1);
  count(Counter.Processed);
  setClock(process, current);
  return slotOf(head - 1);
}

function offerOptimistic(limit: u32): bool {
  if (!offer(min(min(limit, eventsUntilPoll + 1), windowEvents - (head - tail)), horizon, true)) return false;
  check(!before(current, gvt), Invariant.NoEventBehindGvt);
  return true;
}

/** The last event that ran stays open. */
export function settleOptimistic(ran: u32): void {
  settle(ran, Sending.Undoable);
  open = entryAt(head - 1);
  eventsUntilPoll -= ran - 1;
}

function poll(): void {
  if (synchronise()) postponed = false;
  eventsUntilPoll = phase == Phase.Running ? pollInterval() : 0;
  horizon = postponed || halted ? 0 : min(until, timeOf(gvt) + windowTime);
}

/** Makes the next call look at the links. */
export function pollSoon(): void {
  eventsUntilPoll = 0;
}

/* @inline */ function isOverBudget(): bool {
  return <u64>(trailHead - trailTail) * eventBytes + keptBytes > speculationBytes;
}

/* @inline */ function isCrowded(): bool {
  return head - tail >= windowEvents || isOverBudget();
}

/** The first live event if it may run now, else 0. */
function admit(): usize {
  while (true) {
    const event = firstPositive();
    if (!event || timeOf(event) >= until || timeOf(event) > timeOf(gvt) + windowTime) return 0;
    if ((halted && before(haltKey, event)) || (postponed && before(gvt, event))) return 0;
    if (isCrowded()) collectFossils();
    if (!isCrowded() || head == tail) return event;
    // The oldest entry pins the ring. If it is earlier than this event, GVT can reach it while this thread waits.
    const oldest = entryAt(tail).event;
    if (before(oldest, event)) return 0;
    if (head - tail < capacity && !isOverBudget()) return event;
    rollBackFrom(oldest, -1);
  }
}

/** Deals with the anti-messages and held sends at the front, and returns the first event, or 0. */
export function firstPositive(): usize {
  while (true) {
    const first = peek();
    if (cancelHeldBefore(first)) continue;
    if (!first || !isAnti(first)) return first;
    copyEvent(antiMessage, first);
    drop(first);
    // If the twin has run, this puts it back in the queue.
    rollBackFor(antiMessage);
    const twin = peek();
    check(twin != 0 && areTwins(antiMessage, twin), Invariant.AntiMessageMeetsItsTwin);
    annihilate(twin);
    drop(twin);
  }
}

/** Takes a deskful of sends before the event is over, or from `init`. */
export function takeSendsOptimistic(sendCount: u32): void {
  takeSends(sendCount, open ? Sending.Undoable : Sending.Final);
  if (open) changetype<Entry>(open).trailEnd = trailHead;
}

/** The open event, whose sends have been taken, stops the run or has thrown. */
export function haltOpen(): void {
  if (halted) rollBackFrom(haltKey, -1);
  changetype<Entry>(open).flags |= Flag.Halts;
  setHalt(current);
  horizon = 0;
}

/** The host cannot save the open event's state. Returns false if it need not; else puts the event off until then. */
export function postponeOpen(): bool {
  if (!before(gvt, current)) return false;
  open = null;
  rollBackFrom(current, -1);
  postponed = true;
  horizon = 0;
  return true;
}
