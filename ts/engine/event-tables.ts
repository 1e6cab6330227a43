// Pending events as a table for each route, and back. The target is the id; the columns are the order key, `timer`
// and the payload's fields.
import { EventAt } from "../../assembly/layout.ts";
import type { TimerName } from "../model/definition.ts";
import { fieldCodecs, isFieldType, viewsOf } from "../model/field-types.ts";
import { readKey, writeKey } from "../model/order.ts";
import type { TypedArray } from "../model/plain-data.ts";
import type { Plan, Route } from "../model/plan.ts";
import { Records } from "../state/records.ts";
import { type Column, fieldColumn, type Table } from "../state/table.ts";

export class EventTables {
  private words = new Int32Array(1024);
  private count = 0;
  /** By route. */
  private readonly rows: { numbers: number[]; timer: unknown[]; data: unknown[][] }[];

  constructor(private readonly plan: Plan) {
    this.rows = plan.routes.map(() => ({ numbers: [], timer: [], data: [] }));
  }

  /** Adds the event whose record is at word `at`. The tables will share its `data`. */
  add(source: Int32Array, at: number, data: unknown[] | undefined, timer: TimerName | undefined): void {
    const { eventWords } = this.plan;
    const place = this.count * eventWords;
    if (place + eventWords > this.words.length) {
      const full = this.words;
      (this.words = new Int32Array(2 * full.length)).set(full);
    }
    for (let i = 0, { words } = this; i < eventWords; i++) words[place + i] = source[at + i];
    const rows = this.rows[source[at + EventAt.Route / 4]];
    rows.numbers.push(this.count++);
    rows.timer.push(timer);
    if (data !== undefined) rows.data.push(data);
  }

  tables(): Table[] {
    const { plan } = this;
    const views = viewsOf(this.words.buffer);
    return plan.routes.map(({ index, type, codec }) => {
      const { numbers, timer, data } = this.rows[index];
      const records = new Records(this.words, new Uint32Array(numbers), plan.eventWords);
      const { length } = numbers;
      const [time, sentAt] = [new Float64Array(length), new Float64Array(length)];
      const [depth, sender, sequence] = [new Uint32Array(length), new Int32Array(length), new Uint32Array(length)];
      for (let row = 0; row < length; row++) {
        const key = readKey(views, numbers[row] * plan.eventWords);
        time[row] = key.time;
        depth[row] = key.depth;
        sentAt[row] = key.sentAt;
        sender[row] = key.sender;
        sequence[row] = key.sequence;
      }
      const columns: Record<string, Column> = { time, depth, sentAt, sender, sequence, timer };
      for (const [name, field] of Object.entries(plan.model.events[type])) {
        const Column = isFieldType(field) ? fieldCodecs[field].Column : undefined;
        const place = codec.attached.indexOf(name);
        const values = place < 0 ? records.read(Column!, codec.offsets.get(name)!) : data.map((own) => own[place]);
        columns[fieldColumn(name)] = place < 0 || Column === undefined ? values : new Column(values as number[]);
      }
      return { id: records.read(Uint32Array, EventAt.Target / 4), columns };
    });
  }
}

/** The records of a route's table, one after another, with no uid and no attachment. */
export function recordsOf({ eventWords }: Plan, route: Route, { id, columns }: Table): Int32Array {
  const { time, depth, sentAt, sender, sequence } = columns as Record<string, Float64Array>;
  const words = new Int32Array(id.length * eventWords);
  const views = viewsOf(words.buffer);
  const numbers = new Uint32Array(id.length);
  for (let row = 0, at = 0; row < id.length; row++, at += eventWords) {
    numbers[row] = row;
    writeKey(views, at, {
      time: time[row],
      depth: depth[row],
      sentAt: sentAt[row],
      sender: sender[row],
      sequence: sequence[row],
    });
    words[at + EventAt.Target / 4] = id[row];
    words[at + EventAt.Route / 4] = route.index;
  }
  const records = new Records(words, numbers, eventWords);
  for (const [name, offset] of route.codec.offsets) records.write(columns[fieldColumn(name)] as TypedArray, offset);
  return words;
}
