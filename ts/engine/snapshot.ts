// A paused simulation in a form that says nothing of threads. Results, checkpoints, injected events and moves between
// threads all use it.
import { Counter, DeskAt, EventAt, ProcessAt } from "../../assembly/layout.ts";
import { captureValues } from "../model/attachments.ts";
import { copyData, type TypedArray } from "../model/plain-data.ts";
import { Records } from "../state/records.ts";
import { NO_SLOT } from "../state/store.ts";
import type { Table } from "../state/table.ts";
import { type Attached, attachedAt, type EventList, EventListBuilder } from "./event-list.ts";
import type { Partition } from "./partition.ts";

const SHOWN = DeskAt.Shown / 4;

/** Either list may be empty. */
export interface Snapshot {
  /** By kind: `clock`, `sequence`, and the columns of its store. */
  processes: Table[];
  events: EventList[];
}

/** Copies out what a paused thread holds. */
export function saveSnapshot(partition: Partition, withEvents: boolean): Snapshot {
  const processes = partition.ids.map((ids, kind) => {
    const columns = partition.stores[kind].save(ids);
    if (withEvents) {
      const records = processRecords(partition, ids);
      columns.clock = records.read(Float64Array, ProcessAt.Clock / 4);
      columns.sequence = records.read(Uint32Array, ProcessAt.Sequence / 4);
    }
    return { id: ids, columns };
  });
  return { processes, events: withEvents ? [saveEvents(partition)] : [] };
}

function saveEvents(partition: Partition): EventList {
  const { kernel, plan, intake } = partition;
  const { words } = partition.ctx;
  const events = new EventListBuilder(plan.eventWords, partition.count(Counter.Pending));
  partition.onListed = () => {
    const handle = words[SHOWN + EventAt.Attachment / 4];
    if (handle === 0) return events.add(words, SHOWN, undefined);
    const data = partition.dataAt(SHOWN);
    events.add(words, SHOWN, { data: data && copyData(data, "payload"), timer: intake.timers.nameOf(handle) });
  };
  kernel.exports.list();
  partition.onListed = undefined;
  return events.finish();
}

/** Takes in this thread's rows of a snapshot. One with states replaces all that the thread has; events alone are added. */
export function loadSnapshot(partition: Partition, { processes, events }: Snapshot): void {
  if (processes.length > 0) partition.clear();
  processes.forEach((table, kind) => {
    partition.stores[kind].load(table);
    const records = processRecords(partition, table.id);
    records.write(table.columns.clock as TypedArray, ProcessAt.Clock / 4);
    records.write(table.columns.sequence as TypedArray, ProcessAt.Sequence / 4);
  });
  for (const list of events) loadEvents(partition, list);
}

function loadEvents(partition: Partition, list: EventList): void {
  const { records } = list;
  const { words } = partition.ctx;
  const { eventWords } = partition.plan;
  for (let at = 0; at < records.length; at += eventWords) {
    for (let i = 0; i < eventWords; i++) words[SHOWN + i] = records[at + i];
    const attached = attachedAt(list, at);
    if (attached !== undefined) attachToShown(partition, attached);
    partition.kernel.exports.enqueueShown();
    if (attached !== undefined) partition.intake.tellKernel();
  }
}

function attachToShown({ plan, intake, ctx: { words } }: Partition, { data, timer }: Attached): void {
  // The events of one broadcast share their data.
  const copy = data && captureValues(plan.routes[words[SHOWN + EventAt.Route / 4]], [...data]);
  const handle = intake.attachments.addCopy(copy);
  if (timer !== undefined) intake.timers.set(words[SHOWN + EventAt.Target / 4], NO_SLOT, timer, -handle);
  words[SHOWN + EventAt.Attachment / 4] = timer === undefined ? handle : -handle;
}

function processRecords({ kernel }: Partition, ids: Uint32Array): Records {
  const { at, shift } = kernel.stateTable;
  return new Records(kernel.views().words, ids, 1 << shift, at - ProcessAt.State / 4);
}
