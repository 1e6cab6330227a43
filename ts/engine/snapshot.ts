// A paused simulation as tables that say nothing of threads or of the kernel's layout. Results, checkpoints, injected
// events and moves between threads all use them.
import { DeskAt, EventAt, ProcessAt } from "../../assembly/layout.ts";
import { ATTACHMENT_BYTES, captureValues } from "../model/attachments.ts";
import type { TimerName } from "../model/definition.ts";
import { copyData, lastSize, type TypedArray } from "../model/plain-data.ts";
import type { Route } from "../model/plan.ts";
import { Records } from "../state/records.ts";
import { NO_SLOT } from "../state/store.ts";
import { fieldColumn, type Table } from "../state/table.ts";
import { EventTables, recordsOf } from "./event-tables.ts";
import type { Partition } from "./partition.ts";

const SHOWN = DeskAt.Shown / 4;

/** Either list may be empty. */
export interface Snapshot {
  /** By kind: `clock`, `sequence`, and the columns of its store. */
  processes: Table[];
  /** By route. */
  events: Table[];
}

/** Copies out what a paused thread holds. */
export function saveSnapshot(partition: Partition, withEvents: boolean): Snapshot {
  const { kernel, plan, ctx } = partition;
  const processes = partition.ids.map((ids, kind) => {
    const columns = partition.stores[kind].save(ids);
    if (withEvents) {
      const records = processRecords(partition, ids);
      columns.clock = records.read(Float64Array, ProcessAt.Clock / 4);
      columns.sequence = records.read(Uint32Array, ProcessAt.Sequence / 4);
    }
    return { id: ids, columns };
  });
  if (!withEvents) return { processes, events: [] };
  const events = new EventTables(plan);
  partition.onListed = () => {
    const data = partition.dataAt(SHOWN);
    const timer = partition.intake.timers.nameOf(ctx.words[SHOWN + EventAt.Attachment / 4]);
    events.add(ctx.words, SHOWN, data && copyData(data, "payload"), timer);
  };
  kernel.exports.sweep(1);
  partition.onListed = undefined;
  return { processes, events: events.tables() };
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
  events.forEach((table, route) => loadEvents(partition, partition.plan.routes[route], table));
}

function loadEvents(partition: Partition, route: Route, table: Table): void {
  const { plan, kernel, intake } = partition;
  const { words } = partition.ctx;
  const { id: ids, columns } = table;
  const { attached } = route.codec;
  const records = recordsOf(plan, route, table);
  for (let row = 0, at = 0; row < ids.length; row++) {
    for (let i = 0; i < plan.eventWords; i++) words[SHOWN + i] = records[at++];
    const timer = columns.timer[row] as TimerName | undefined;
    if (timer !== undefined || attached.length > 0) {
      const values = attached.map((name) => {
        const value = columns[fieldColumn(name)][row];
        return plan.model.events[route.type][name] === "bool" ? value !== 0 : value;
      });
      const data = captureValues(route, values);
      const bytes = ATTACHMENT_BYTES + lastSize.bytes;
      const handle = intake.attachments.add(data.length > 0 ? data : undefined, bytes, lastSize.fitsJson);
      if (timer !== undefined) intake.timers.set(ids[row], NO_SLOT, timer, -handle);
      words[SHOWN + EventAt.Attachment / 4] = timer === undefined ? handle : -handle;
    }
    kernel.exports.enqueueShown();
    intake.tellKernel();
  }
}

function processRecords({ kernel }: Partition, ids: Uint32Array): Records {
  const { at, shift } = kernel.stateTable;
  return new Records(kernel.views().words, ids, 1 << shift, at - ProcessAt.State / 4);
}
