// The kernel's exports. `KernelExports` in the host describes each.
import { settleAlone, setUntil, takeSendsAlone } from "./alone";
import { counted, setUpCounters } from "./counters";
import { current, setUpDesk } from "./desk";
import {
  isDisarmed,
  noteDisarmedTimers,
  setUpAnnihilation,
  sweep,
  sweepIfCluttered,
  sweepTimers,
} from "./events/annihilation";
import { freeChain } from "./events/chain";
import { drop, empty, population, setUpQueue } from "./events/queue";
import { bucketsPerTime } from "./events/wheel";
import { setUpCancellation } from "./history/cancellation";
import { lastCommitted, setUpFossils } from "./history/fossils";
import { head, setUpLog, tail } from "./history/log";
import { setUpTrail } from "./history/trail";
import { Counter } from "./layout";
import { setUpMemory } from "./memory";
import { firstPositive, pollSoon, settleOptimistic, setUpOptimism, takeSendsOptimistic } from "./optimistic";
import { setUpSends } from "./sends";
import { waitForMarkers } from "./sync/doorbell";
import { gvt, missingReports, setUpGvt } from "./sync/gvt";
import { setUpHalt } from "./sync/halt";
import { setUpLinks } from "./sync/link";
import { startRounds } from "./sync/rounds";
import { setUpWindow } from "./sync/window";
import { setUpThread, threadCount } from "./thread";

export { nextAlone } from "./alone";
export { sweep } from "./events/annihilation";
export { touched } from "./events/sort";
export { keep } from "./history/log";
export { logWord } from "./history/trail";
export { chargeHost, reserveZeroed } from "./memory";
export { haltOpen, nextOptimistic, pollSoon, postponeOpen } from "./optimistic";
export { enqueueShown } from "./sends";
export { relayPlace, relayPublish, relayTake } from "./sync/relay";
export { requestPause, synchronise } from "./sync/rounds";

export function setUp(
  thread: u32,
  lazy: bool,
  tracing: bool,
  window: f64,
  historySlots: u32,
  segmentBytes: u32,
  speculationBytes: f64,
  firstPosition: u32,
): usize {
  setUpThread(thread, tracing);
  setUpMemory();
  setUpDesk();
  setUpCounters();
  setUpQueue();
  setUpAnnihilation(historySlots);
  setUpCancellation(lazy);
  if (threadCount > 1) {
    setUpSends(firstPosition);
    setUpLog(historySlots, firstPosition);
    setUpTrail(firstPosition);
    setUpFossils();
    setUpLinks(segmentBytes);
    setUpGvt(firstPosition);
    setUpHalt();
    setUpWindow(historySlots, window < 0);
    setUpOptimism(window < 0 ? Infinity : window, speculationBytes);
  } else setUpSends(0);
  return current;
}

export function resume(until: f64): void {
  setUntil(until);
  if (threadCount == 1) return;
  startRounds();
  pollSoon();
}

export function singleOut(ran: u32): void {
  if (threadCount == 1) settleAlone(ran);
  else settleOptimistic(ran);
}

export function flush(sendCount: u32): void {
  if (threadCount == 1) takeSendsAlone(sendCount);
  else takeSendsOptimistic(sendCount);
}

export function noteDisarmed(timerCount: i32): void {
  noteDisarmedTimers(timerCount);
  if (threadCount == 1) sweepIfCluttered();
}

export function firstLive(): usize {
  let first = firstPositive();
  for (; first && isDisarmed(first); first = firstPositive()) drop(first);
  return first;
}

export function list(): void {
  // Only anti-messages need the sort.
  if (threadCount == 1) sweepTimers(true);
  else sweep(true);
}

export function clear(): void {
  freeChain(empty(bucketsPerTime));
  setUpCounters();
}

export function wait(spins: u32, milliseconds: f64): void {
  if (missingReports()) waitForMarkers(missingReports(), spins, milliseconds);
}

export function gvtAddress(): usize {
  return gvt;
}

export function lastCommittedAddress(): usize {
  return threadCount == 1 ? current : lastCommitted;
}

export function read(counter: i32): f64 {
  return counter == Counter.Pending ? population : counter == Counter.Uncommitted ? head - tail : <f64>counted(counter);
}
