import { count } from "../counters";
import { notice, show } from "../desk";
import { insert } from "../events/queue";
import { before, targetOf } from "../events/record";
import { undone } from "../host";
import { Counter, EventAt, Invariant, Notice } from "../layout";
import { gvt } from "../sync/gvt";
import { clearHalt } from "../sync/halt";
import { check, processAt } from "../thread";
import { retract } from "./cancellation";
import { copyProcess, Entry, entryAt, Flag, head, lastSlotFrom, letGo, tail } from "./log";
import { itemAt, restoreWords } from "./trail";

/** Undoes what the target of a straggler or an anti-message has run from its key on. */
export function rollBackFor(message: usize): void {
  if (lastSlotFrom(targetOf(message), message) < 0) return;
  notice(Notice.Straggler, message);
  rollBackFrom(message, load<i32>(message, EventAt.Sender) - 1);
}

/** Undoes, latest first, every event of the key's target that is not before the key. They go back in the queue. */
export function rollBackFrom(key: usize, culprit: i32): void {
  count(Counter.Rollbacks);
  const id = targetOf(key);
  for (let slot: i32; (slot = lastSlotFrom(id, key)) >= 0;) undo(entryAt(slot), slot, culprit);
}

/** Undoes every event after GVT. */
export function rollBackToGvt(): void {
  for (let position = tail; position != head; position++) {
    const entry = entryAt(position);
    if (!(entry.flags & Flag.Undone) && before(gvt, entry.event)) rollBackFrom(entry.event, -1);
  }
}

function undo(entry: Entry, slot: u32, culprit: i32): void {
  const event = entry.event;
  check(before(gvt, event), Invariant.NoRollbackBehindGvt);
  count(Counter.RolledBack);
  notice(Notice.Undone, event);
  if (entry.flags & Flag.Halts) clearHalt();
  entry.flags = Flag.Undone;
  letGo(entry);
  copyProcess(processAt(targetOf(event)), entry.processBefore);
  show(event);
  undone(slot, culprit);
  for (let position = entry.trailEnd; position != entry.trailStart;) {
    const item = itemAt(--position);
    if (!restoreWords(item)) retract(item, event);
  }
  insert(event);
}
