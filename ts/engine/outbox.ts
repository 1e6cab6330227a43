import { EventAt } from "../../assembly/layout.ts";
import type { HandlerContext } from "../model/context.ts";
import type { Views } from "../model/field-types.ts";
import { type EventKey, readKey } from "../model/order.ts";
import { forgetRow, type PackedRows, packRow, unpackRow } from "./packed-rows.ts";

/** The numbers that go with each row: the five of its event's order key, most significant first, and then these. */
export const enum RowAt {
  Id = 5,
  /** Where it starts among the packed rows. */
  Start,
  Slot,
  /** 0 once it is undone. */
  Bytes,
  End,
}

/** Committed outputs of one thread. The time of an output of `init` is -1, so that it sorts first. */
export interface OutputBatch {
  /** Where the numbers of each row start in `keys`, in event order. */
  order: number[];
  rows: PackedRows;
  keys: Float64Array;
  bytes: number;
  /** This thread will hand over no more rows before this key; undefined if none at all until it is resumed. */
  frontier: Float64Array | undefined;
}

/** Negative if the key from `a[atA]` on comes before the one from `b[atB]` on. */
export function compareRows(a: Float64Array, atA: number, b: Float64Array, atB: number): number {
  for (let i = 0; i < RowAt.Id; i++) if (a[atA + i] !== b[atB + i]) return a[atA + i] < b[atB + i] ? -1 : 1;
  return 0;
}

function putKey(keys: Float64Array, at: number, { time, depth, sentAt, sender, sequence }: EventKey): Float64Array {
  keys[at] = sentAt === Infinity ? -1 : time;
  keys[at + 1] = depth;
  keys[at + 2] = sentAt;
  keys[at + 3] = sender;
  keys[at + 4] = sequence;
  return keys;
}

const wanted = /* @__PURE__ */ new Float64Array(RowAt.Id);

/** Holds one thread's outputs until GVT has passed them. It does not wait for the history, which one event can pin. */
export class Outbox {
  bytes = 0;
  private rowCount = 0;
  private rows: PackedRows = { values: [], keyLists: [] };
  private keys = new Float64Array(0);
  /** By slot: the last row of its event, if that has any. Otherwise it names a row of another event, or none. */
  private readonly lastRows: Int32Array;

  constructor(historySlots: number) {
    this.lastRows = new Int32Array(historySlots);
  }

  /** Adds an output of the current event. */
  add(ctx: HandlerContext, row: unknown, rowBytes: number): void {
    const at = this.open(row, ctx.slot, rowBytes + 8 * RowAt.End);
    putKey(this.keys, at, readKey(ctx, ctx.at))[at + RowAt.Id] = ctx.self;
  }

  /** Drops the outputs of the event whose record is at word `at`. One with no slot must be the last that ran. */
  undo(views: Views, at: number, slot: number): void {
    const { rowCount, rows, keys } = this;
    const index = slot < 0 ? rowCount - 1 : this.lastRows[slot];
    if (index >= rowCount) return;
    putKey(wanted, 0, readKey(views, at));
    const id = views.words[at + EventAt.Target / 4];
    for (let place = index * RowAt.End; place >= 0; place -= RowAt.End) {
      // The key is not enough: until its anti-message arrives, an event may share that with one that stands.
      if (keys[place + RowAt.Slot] !== slot || keys[place + RowAt.Id] !== id) break;
      if (compareRows(keys, place, wanted, 0) !== 0) break;
      this.bytes -= keys[place + RowAt.Bytes];
      keys[place + RowAt.Bytes] = 0;
      forgetRow(rows, keys[place + RowAt.Start]);
    }
  }

  /** Takes the outputs before `gvt`, or all. The batch gets the lists as they are, and the few rows that wait get new ones. */
  take(gvt: EventKey | undefined): OutputBatch {
    const { rowCount, keys, rows, bytes } = this;
    const frontier = gvt && putKey(new Float64Array(RowAt.Id), 0, gvt);
    const order: number[] = [];
    this.keys = new Float64Array((rowCount + (rowCount >> 2)) * RowAt.End);
    this.rows = { values: [], keyLists: [] };
    this.rowCount = this.bytes = 0;
    for (let at = 0; at < rowCount * RowAt.End; at += RowAt.End) {
      if (keys[at + RowAt.Bytes] === 0) continue;
      if (frontier === undefined || compareRows(keys, at, frontier, 0) < 0) order.push(at);
      else this.keepBack(keys, at, rows);
    }
    if (this.lastRows.length > 0) order.sort((a, b) => compareRows(keys, a, keys, b));
    return { order, keys, rows, bytes: bytes - this.bytes, frontier };
  }

  private keepBack(keys: Float64Array, at: number, rows: PackedRows): void {
    const start = keys[at + RowAt.Start] | 0;
    const place = this.open(unpackRow(rows, start), keys[at + RowAt.Slot], keys[at + RowAt.Bytes]);
    for (let i = 0; i <= RowAt.Id; i++) this.keys[place + i] = keys[at + i];
    forgetRow(rows, start);
  }

  /** Adds a row, and returns where its key is to go. */
  private open(row: unknown, slot: number, bytes: number): number {
    if (slot >= 0) this.lastRows[slot] = this.rowCount;
    const at = this.rowCount++ * RowAt.End;
    const full = this.keys;
    if (at === full.length) (this.keys = new Float64Array(2 * at + RowAt.End)).set(full);
    const { keys } = this;
    keys[at + RowAt.Start] = packRow(this.rows, row, slot >= 0);
    keys[at + RowAt.Slot] = slot;
    this.bytes += keys[at + RowAt.Bytes] = bytes;
    return at;
  }
}
