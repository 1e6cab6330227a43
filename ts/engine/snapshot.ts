// A paused simulation as tables that say nothing of threads or of the kernel's layout. Results, checkpoints, injected
// events and moves between threads all use them.
import { DeskAt, EventAt, ProcessAt } from "../../assembly/layout.ts";
import type { TimerName } from "../model/definition.ts";
import { captureAttachment } from "../model/effects.ts";
import { fieldCodecs, isFieldType } from "../model/field-types.ts";
import { writeKey } from "../model/order.ts";
import { copyData } from "../model/plain-data.ts";
import type { Plan, Route } from "../model/plan.ts";
import type { PlainEvent } from "../state/rehearsal.ts";
import { NO_SLOT } from "../state/store.ts";
import { type Column, fieldColumn, type Table } from "../state/table.ts";
import type { Partition } from "./partition.ts";

const SHOWN = DeskAt.Shown / 4;

/** Either list may be empty. */
export interface Snapshot {
  /** By kind: `clock`, `sequence`, and the columns of its store. */
  processes: Table[];
  /** By route, with the target as the id: the order key, `timer`, and the payload's fields. */
  events: Table[];
}

/** Gathers events into a table for each route. */
export class EventTables {
  private readonly rows: { id: number[]; key: number[][]; timer: unknown[]; names: string[]; fields: unknown[][] }[];

  constructor(private readonly plan: Plan) {
    this.rows = plan.routes.map(({ type }) => {
      const names = Object.keys(plan.model.events[type]);
      return { id: [], key: [[], [], [], [], []], timer: [], names, fields: names.map(() => []) };
    });
  }

  add(event: PlainEvent, timer: TimerName | undefined): void {
    const rows = this.rows[event.route.index];
    const { key, names, fields } = rows;
    rows.id.push(event.target);
    key[0].push(event.time);
    key[1].push(event.depth);
    key[2].push(event.sentAt);
    key[3].push(event.sender);
    key[4].push(event.sequence);
    rows.timer.push(timer);
    for (let i = 0; i < names.length; i++) fields[i].push((event.payload as Record<string, unknown>)[names[i]]);
  }

  tables(): Table[] {
    return this.rows.map(({ id, key, timer, names, fields }, index) => {
      const spec = this.plan.model.events[this.plan.routes[index].type];
      const columns: Record<string, Column> = {
        time: new Float64Array(key[0]),
        depth: new Uint32Array(key[1]),
        sentAt: new Float64Array(key[2]),
        sender: new Int32Array(key[3]),
        sequence: new Uint32Array(key[4]),
        timer,
      };
      names.forEach((name, i) => {
        const type = spec[name];
        columns[fieldColumn(name)] = isFieldType(type)
          ? new fieldCodecs[type].Column(fields[i] as number[])
          : fields[i];
      });
      return { id: new Uint32Array(id), columns };
    });
  }
}

/** Copies out what a paused thread holds. */
export function saveSnapshot(partition: Partition, withEvents: boolean): Snapshot {
  const { kernel, plan, ctx } = partition;
  const { words, doubles } = kernel.views();
  const recordAt = recordFinder(partition);
  const processes = partition.ids.map((ids, kind) => {
    const columns = partition.stores[kind].save(ids);
    if (withEvents) {
      const clock = (columns.clock = new Float64Array(ids.length));
      const sequence = (columns.sequence = new Uint32Array(ids.length));
      for (let row = 0; row < ids.length; row++) {
        clock[row] = doubles[(recordAt(ids[row]) + ProcessAt.Clock / 4) >> 1];
        sequence[row] = words[recordAt(ids[row]) + ProcessAt.Sequence / 4];
      }
    }
    return { id: ids, columns };
  });
  if (!withEvents) return { processes, events: [] };
  const events = new EventTables(plan);
  partition.onListed = () => {
    const event = partition.eventAt(SHOWN);
    if (event.route.codec.attached.length > 0) event.payload = copyData(event.payload, "payload");
    events.add(event, partition.attachments.get(ctx.words[SHOWN + EventAt.Attachment / 4])?.timer);
  };
  kernel.exports.sweep(1);
  partition.onListed = undefined;
  return { processes, events: events.tables() };
}

/** Takes in this thread's rows of a snapshot: the states in place of `init`, and the events besides any it has. */
export function loadSnapshot(partition: Partition, { processes, events }: Snapshot): void {
  const { words, doubles } = partition.kernel.views();
  const recordAt = recordFinder(partition);
  processes.forEach((table, kind) => {
    partition.stores[kind].load(table);
    const { clock, sequence } = table.columns as Record<string, Float64Array>;
    for (let row = 0; row < table.id.length; row++) {
      doubles[(recordAt(table.id[row]) + ProcessAt.Clock / 4) >> 1] = clock[row];
      words[recordAt(table.id[row]) + ProcessAt.Sequence / 4] = sequence[row];
    }
  });
  events.forEach((table, route) => loadEvents(partition, partition.plan.routes[route], table));
}

function loadEvents(partition: Partition, route: Route, { id: ids, columns }: Table): void {
  const { ctx, plan } = partition;
  const { time, depth, sentAt, sender, sequence } = columns as Record<string, Float64Array>;
  const fields = Object.entries(plan.model.events[route.type]).map(([name, type]) => ({
    name,
    type,
    column: columns[fieldColumn(name)],
  }));
  const payload: Record<string, unknown> = {};
  for (let row = 0; row < ids.length; row++) {
    for (const { name, type, column } of fields) payload[name] = type === "bool" ? column[row] !== 0 : column[row];
    writeKey(ctx, SHOWN, {
      time: time[row],
      depth: depth[row],
      sentAt: sentAt[row],
      sender: sender[row],
      sequence: sequence[row],
    });
    route.codec.write(ctx, SHOWN, payload);
    const timer = columns.timer[row] as TimerName | undefined;
    const attachment =
      timer !== undefined || route.codec.attached.length > 0 ? captureAttachment(route, payload, timer) : undefined;
    if (timer !== undefined) partition.timers.set(ids[row], NO_SLOT, timer, attachment);
    ctx.words[SHOWN + EventAt.Uid / 4] = 0;
    ctx.words[SHOWN + EventAt.Target / 4] = ids[row];
    ctx.words[SHOWN + EventAt.Route / 4] = route.index;
    ctx.words[SHOWN + EventAt.Attachment / 4] = attachment === undefined ? 0 : partition.attachments.add(attachment);
    partition.kernel.exports.enqueueShown();
    if (attachment !== undefined) partition.intake.chargeMemory();
  }
}

function recordFinder({ kernel }: Partition): (id: number) => number {
  const { at, shift } = kernel.stateTable;
  return (id) => at - ProcessAt.State / 4 + (id << shift);
}
