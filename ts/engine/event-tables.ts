// Pending events as a checkpoint has them: a table for each route, which says nothing of the kernel's layout. The target
// is the id; the columns are the order key, `timer` and the payload's fields.
import { EventAt } from "../../assembly/layout.ts";
import type { TimerName } from "../model/definition.ts";
import { fieldCodecs, isFieldType, viewsOf } from "../model/field-types.ts";
import { readKey, writeKey } from "../model/order.ts";
import type { TypedArray } from "../model/plain-data.ts";
import type { Plan, Route } from "../model/plan.ts";
import { Records } from "../state/records.ts";
import { type Column, fieldColumn, type Table } from "../state/table.ts";
import { type Attached, attachedAt, dealEvents, type EventList } from "./event-list.ts";

export function eventTablesOf(plan: Plan, lists: readonly EventList[]): Table[] {
  const { routes, eventWords } = plan;
  const byRoute = dealEvents(lists, eventWords, EventAt.Route, countTo(routes.length), routes.length);
  return routes.map((route) => tableOf(plan, route, byRoute[route.index]));
}

function tableOf({ eventWords, model }: Plan, { type, codec }: Route, list: EventList): Table {
  const length = list.records.length / eventWords;
  const views = viewsOf(list.records.buffer);
  const [time, sentAt] = [new Float64Array(length), new Float64Array(length)];
  const [depth, sender, sequence] = [new Uint32Array(length), new Int32Array(length), new Uint32Array(length)];
  const timer = new Array<unknown>(length);
  for (let row = 0; row < length; row++) {
    const key = readKey(views, row * eventWords);
    time[row] = key.time;
    depth[row] = key.depth;
    sentAt[row] = key.sentAt;
    sender[row] = key.sender;
    sequence[row] = key.sequence;
    timer[row] = attachedAt(list, row * eventWords)?.timer;
  }
  const columns: Record<string, Column> = { time, depth, sentAt, sender, sequence, timer };
  const records = new Records(list.records, countTo(length), eventWords);
  for (const [name, field] of Object.entries(model.events[type])) {
    const Column = isFieldType(field) ? fieldCodecs[field].Column : undefined;
    const place = codec.attached.indexOf(name);
    const values =
      place < 0 ? records.read(Column!, codec.offsets.get(name)!) : list.attached.map(({ data }) => data![place]);
    columns[fieldColumn(name)] = place < 0 || Column === undefined ? values : new Column(values as number[]);
  }
  return { id: records.read(Uint32Array, EventAt.Target / 4), columns };
}

export function eventListOf(
  { eventWords, model }: Plan,
  { index, type, codec }: Route,
  { id, columns }: Table,
): EventList {
  const { time, depth, sentAt, sender, sequence } = columns as Record<string, Float64Array>;
  const words = new Int32Array(id.length * eventWords);
  const views = viewsOf(words.buffer);
  const attached: Attached[] = [];
  const dataOf = (row: number): unknown[] =>
    codec.attached.map((name) => {
      const value = columns[fieldColumn(name)][row];
      return model.events[type][name] === "bool" ? value !== 0 : value;
    });
  for (let row = 0, at = 0; row < id.length; row++, at += eventWords) {
    writeKey(views, at, {
      time: time[row],
      depth: depth[row],
      sentAt: sentAt[row],
      sender: sender[row],
      sequence: sequence[row],
    });
    words[at + EventAt.Target / 4] = id[row];
    words[at + EventAt.Route / 4] = index;
    const data = codec.attached.length > 0 ? dataOf(row) : undefined;
    const timer = columns.timer[row] as TimerName | undefined;
    if (data !== undefined || timer !== undefined) words[at + EventAt.Attachment / 4] = attached.push({ data, timer });
  }
  const records = new Records(words, countTo(id.length), eventWords);
  for (const [name, offset] of codec.offsets) records.write(columns[fieldColumn(name)] as TypedArray, offset);
  return { records: words, attached };
}

function countTo(end: number): Uint32Array {
  return new Uint32Array(end).map((_, i) => i);
}
