import { compareKeys, type EventKey } from "../model/order.ts";

/** The numbers that go with each row of a batch: its event's order key, then its process. */
export const KEY_LENGTH = 6;

/** Committed outputs of one thread, in event order. The time of an output of `init` is -1, so that it sorts first. */
export interface OutputBatch {
  rows: unknown[];
  keys: Float64Array;
  bytes: number;
  /** This thread will hand over no more rows before this key; undefined if none at all until it is resumed. */
  frontier: EventKey | undefined;
}

interface Outputs {
  key: EventKey;
  id: number;
  /** Undefined once undone. */
  rows: unknown[] | undefined;
  bytes: number;
}

/** Holds one thread's outputs until GVT has passed them. It does not wait for the history, which one event can pin. */
export class Outbox {
  bytes = 0;
  private waiting: Outputs[] = [];
  private readonly bySlot: (Outputs | undefined)[];

  constructor(historySlots: number) {
    this.bySlot = new Array(historySlots).fill(undefined);
  }

  add(key: EventKey, id: number, slot: number, rows: unknown[], rowBytes: number): void {
    const outputs = { key, id, rows, bytes: rowBytes + 128 };
    this.waiting.push(outputs);
    this.bytes += outputs.bytes;
    if (slot >= 0) this.bySlot[slot] = outputs;
  }

  undo(slot: number): void {
    const outputs = this.bySlot[slot];
    if (outputs === undefined) return;
    this.bytes -= outputs.bytes;
    outputs.rows = this.bySlot[slot] = undefined;
  }

  commit(slot: number): void {
    this.bySlot[slot] = undefined;
  }

  /** Takes the outputs before `frontier`, or all. */
  take(frontier: EventKey | undefined): OutputBatch {
    const ready: Outputs[] = [];
    let rowCount = 0;
    this.waiting = this.waiting.filter((outputs) => {
      if (outputs.rows === undefined) return false;
      if (frontier !== undefined && compareKeys(outputs.key, frontier) >= 0) return true;
      ready.push(outputs);
      rowCount += outputs.rows.length;
      return false;
    });
    if (this.bySlot.length > 0) ready.sort((a, b) => compareKeys(a.key, b.key));
    const batch: OutputBatch = { rows: [], keys: new Float64Array(rowCount * KEY_LENGTH), bytes: 0, frontier };
    const { keys } = batch;
    for (const { key, id, rows, bytes } of ready) {
      batch.bytes += bytes;
      for (const row of rows!) {
        const at = (batch.rows.push(row) - 1) * KEY_LENGTH;
        keys[at] = key.time;
        keys[at + 1] = key.depth;
        keys[at + 2] = key.sentAt;
        keys[at + 3] = key.sender;
        keys[at + 4] = key.sequence;
        keys[at + 5] = id;
      }
    }
    this.bytes -= batch.bytes;
    return batch;
  }
}
