// Checkpoints: `docs/checkpoints.md` gives the format. Every later release must still read version 1.
import { messageOf, TidewarpError } from "../model/errors.ts";
import type { EventKey } from "../model/order.ts";
import type { Params } from "../model/params.ts";
import { isTypedArray } from "../model/plain-data.ts";
import type { Plan } from "../model/plan.ts";
import type { Column, Table } from "../state/table.ts";
import { type Declaration, declarationsOf } from "./checkpoint-fit.ts";
import { FrameReader, FrameWriter } from "./checkpoint-frames.ts";
import { eventTablesOf } from "./event-tables.ts";
import type { Snapshot } from "./snapshot.ts";

/** Plain data is cut into blocks of about this much text, and at most this many rows, so that no string grows too long. */
const BLOCK_LENGTH = 2 ** 20;
const BLOCK_ROWS = 1024;

/** Where a simulation stands, besides its processes and events. */
export interface Position {
  seed: number | string;
  params: Params;
  now: number;
  lastCommitted: EventKey | undefined;
  injectionCounts: Map<number, number>;
  /** Present only if `checkpoint` was given one. */
  note?: unknown;
}

interface TableHeader extends Declaration {
  rows: number;
  /** The type is the name of a class of typed array, or `"data"`. */
  columns: [name: string, type: string][];
}

export interface Checkpoint {
  position: Position;
  tables: (Declaration & Table)[];
}

export function encodeCheckpoint(plan: Plan, position: Position, { processes, events }: Snapshot): Uint8Array {
  const tables = [...processes, ...eventTablesOf(plan, events)];
  const headers = declarationsOf(plan).map((declaration, index): TableHeader => ({
    ...declaration,
    rows: tables[index].id.length,
    columns: Object.entries(tables[index].columns).map(([name, column]) => [
      name,
      isTypedArray(column) ? column[Symbol.toStringTag] : "data",
    ]),
  }));
  const writer = new FrameWriter();
  try {
    writer.data({ position, tables: headers });
    for (const table of tables) writeTable(writer, table);
    return writer.finish();
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new TidewarpError("MemoryLimitExceeded", `The checkpoint is too large: ${cause.message}`, { cause });
  }
}

export function decodeCheckpoint(source: ArrayBufferView): Checkpoint {
  const reader = new FrameReader(source);
  try {
    const { position, tables } = reader.data() as { position: Position; tables: TableHeader[] };
    return { position, tables: tables.map((header) => ({ ...header, ...readTable(reader, header) })) };
  } catch (cause) {
    throw new TidewarpError("BadCheckpoint", `The checkpoint cannot be read: ${messageOf(cause)}`, { cause });
  }
}

/** A row's plain data stays in one block, because the fields of a payload may share an object. */
function writeTable(writer: FrameWriter, { id, columns }: Table): void {
  const plain: unknown[][] = [];
  for (const column of [id, ...Object.values(columns)]) {
    if (isTypedArray(column)) writer.typed(column);
    else plain.push(column);
  }
  for (let row = 0, count = 1; plain.length > 0 && row < id.length;) {
    const length = writer.data(plain.map((column) => column.slice(row, row + count)));
    row += count;
    count = length > BLOCK_LENGTH ? Math.ceil(count / 2) : Math.min(2 * count, BLOCK_ROWS);
  }
}

function readTable(reader: FrameReader, header: TableHeader): Table {
  const id = reader.typed("Uint32Array") as Uint32Array;
  const columns = header.columns.map(([name, type]): [string, Column] => [
    name,
    type === "data" ? [] : reader.typed(type),
  ]);
  const plain = columns.map(([, column]) => column).filter((column) => Array.isArray(column));
  while (plain[0]?.length < header.rows) {
    const block = reader.data() as unknown[][];
    plain.forEach((column, index) => block[index].forEach((value) => column.push(value)));
  }
  return { id, columns: Object.fromEntries(columns) };
}
