// Checkpoints: `docs/checkpoints.md` gives the format. Every later release must still read version 1.
import CRC32 from "crc-32";
import { parse, stringify } from "devalue";
import { messageOf, show, TidewarpError } from "../model/errors.ts";
import type { EventKey } from "../model/order.ts";
import type { Params } from "../model/params.ts";
import { copyData, isTypedArray } from "../model/plain-data.ts";
import type { Plan } from "../model/plan.ts";
import { layOutFields } from "../state/field-layout.ts";
import type { Column, Table } from "../state/table.ts";
import { EventTables, type Snapshot } from "./snapshot.ts";

const MAGIC = "TIDEWARP";
const VERSION = 1;
const HEADER_BYTES = 24;
/** Plain data is cut into frames of about this many values, so that no string grows too long. */
const FRAME_ROWS = 256;
const typedColumns = { f64: Float64Array, i32: Int32Array, u32: Uint32Array, u8: Uint8Array };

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

interface TableHeader {
  kind: string;
  /** Absent for a table of processes. */
  type?: string;
  /** What the model declared: the state's or the payload's fields. */
  fields: Record<string, string> | undefined;
  rows: number;
  columns: [name: string, type: keyof typeof typedColumns | "data"][];
}

export interface Checkpoint {
  position: Position;
  tables: { header: TableHeader; table: Table }[];
}

export function encodeCheckpoint(plan: Plan, position: Position, { processes, events }: Snapshot): Uint8Array {
  const tables = [...processes, ...events];
  const headers = describe(plan).map((header, index): TableHeader => {
    const { id, columns } = tables[index];
    return {
      ...header,
      rows: id.length,
      columns: Object.entries(columns).map(([name, column]) => [name, typeOf(column)]),
    };
  });
  // The copy moves typed arrays out of shared memory.
  const frames = [dataFrame({ position: copyData(position, "checkpoint"), tables: headers })];
  for (const column of tables.flatMap(({ id, columns }) => [id, ...Object.values(columns)])) {
    if (isTypedArray(column)) frames.push(new Uint8Array(column.buffer, column.byteOffset, column.byteLength));
    else
      for (let row = 0; row < column.length; row += FRAME_ROWS)
        frames.push(dataFrame(column.slice(row, row + FRAME_ROWS)));
  }
  const bytes = new Uint8Array(frames.reduce((sum, frame) => sum + 4 + frame.length, HEADER_BYTES));
  const view = new DataView(bytes.buffer);
  let at = HEADER_BYTES;
  for (const frame of frames) {
    view.setUint32(at, frame.length, true);
    bytes.set(frame, at + 4);
    at += 4 + frame.length;
  }
  bytes.set(new TextEncoder().encode(MAGIC));
  view.setUint32(8, VERSION, true);
  view.setInt32(12, CRC32.buf(bytes.subarray(HEADER_BYTES)), true);
  view.setBigUint64(16, BigInt(bytes.length), true);
  return bytes;
}

export function decodeCheckpoint(source: ArrayBufferView): Checkpoint {
  const bytes = new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  const view = new DataView(source.buffer, source.byteOffset, source.byteLength);
  if (String.fromCharCode(...bytes.subarray(0, 8)) !== MAGIC) refuse("These bytes are not a Tidewarp checkpoint");
  if (bytes.length < HEADER_BYTES) refuse("The checkpoint is cut off in its header");
  const version = view.getUint32(8, true);
  if (version !== VERSION)
    refuse(`The checkpoint has format ${version}, and this release of Tidewarp reads up to ${VERSION}`);
  const length = Number(view.getBigUint64(16, true));
  if (length !== bytes.length)
    refuse(
      `The checkpoint ${length > bytes.length ? "is cut off" : "has bytes added"}: it has ${bytes.length} of ${length} bytes`,
    );
  if (view.getInt32(12, true) !== CRC32.buf(bytes.subarray(HEADER_BYTES)))
    refuse("The checkpoint is damaged: its checksum does not match");

  let at = HEADER_BYTES;
  const frame = (): Uint8Array<ArrayBuffer> => bytes.slice(at + 4, (at += 4 + view.getUint32(at, true)));
  const data = <T>(): T => parse(new TextDecoder().decode(frame()));
  const column = (type: TableHeader["columns"][number][1], rows: number): Column =>
    type === "data"
      ? Array.from({ length: Math.ceil(rows / FRAME_ROWS) }, data<unknown[]>).flat()
      : new typedColumns[type](frame().buffer);
  try {
    const { position, tables } = data<{ position: Position; tables: TableHeader[] }>();
    return {
      position,
      tables: tables.map((header) => {
        const id = column("u32", header.rows) as Uint32Array;
        return {
          header,
          table: {
            id,
            columns: Object.fromEntries(header.columns.map(([name, type]) => [name, column(type, header.rows)])),
          },
        };
      }),
    };
  } catch (cause) {
    throw new TidewarpError("BadCheckpoint", `The checkpoint cannot be read: ${messageOf(cause)}`, { cause });
  }
}

/** Matches a checkpoint's tables to a model by name. The model may have gained handlers, or lost unused ones. */
export function snapshotFor(plan: Plan, { tables }: Checkpoint): Snapshot {
  const kindCount = plan.kinds.length;
  const wanted = describe(plan);
  const fitted: Table[] = [...new Array<Table>(kindCount), ...new EventTables(plan).tables()];
  const counts = (list: [string, number][]): string => list.map(([name, count]) => `${count} ${name}`).join(", ");
  const saved = counts(
    tables.flatMap(({ header }) => (header.type === undefined ? [[header.kind, header.rows] as [string, number]] : [])),
  );
  const present = counts(plan.kinds.map(({ name, first, end }) => [name, end - first]));
  if (saved !== present)
    refuse(`The checkpoint is of other processes (${saved}) than this model with these parameters has (${present})`);
  for (const { header, table } of tables) {
    if (header.type !== undefined && header.rows === 0) continue;
    const what =
      header.type === undefined ? `the state of ${header.kind}` : `${show(header.type)} events for ${header.kind}`;
    const index = wanted.findIndex(({ kind, type }) => kind === header.kind && type === header.type);
    if (index < 0) refuse(`The checkpoint holds ${what}, which this model does not handle`);
    const [was, is] = [header, wanted[index]].map(({ fields }) =>
      fields
        ? `{ ${Object.entries(fields)
            .map((entry) => entry.join(": "))
            .sort()
            .join(", ")} }`
        : "an object",
    );
    if (was !== is) refuse(`The checkpoint holds ${what} as ${was}, and this model has ${is}`);
    fitted[index] = table;
  }
  return { processes: fitted.slice(0, kindCount), events: fitted.slice(kindCount) };
}

/** What the model declares for each table: the kinds, then the routes. */
function describe(plan: Plan): Pick<TableHeader, "kind" | "type" | "fields">[] {
  const kinds = plan.kinds.map((kind) => {
    const specs = kind.definition.fields;
    const declared = layOutFields(plan, kind).fields.map(({ name, length }) => [
      name,
      length === undefined ? specs![name] : `${specs![name][0]}[${length}]`,
    ]);
    return { kind: kind.name, fields: specs && Object.fromEntries(declared) };
  });
  const routes = plan.routes.map(({ kind, type }) => {
    const declared = Object.entries(plan.model.events[type]).map(([name, field]) => [
      name,
      typeof field === "string" ? field : "data",
    ]);
    return { kind: kind.name, type, fields: Object.fromEntries(declared) };
  });
  return [...kinds, ...routes];
}

function typeOf(column: Column): TableHeader["columns"][number][1] {
  return (
    (Object.keys(typedColumns) as (keyof typeof typedColumns)[]).find((type) => column instanceof typedColumns[type]) ??
    "data"
  );
}

/** The text is JSON. Surrogates are escaped, because UTF-8 cannot carry a lone one. */
function dataFrame(value: unknown): Uint8Array {
  return new TextEncoder().encode(
    stringify(value).replace(/[\ud800-\udfff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16)}`),
  );
}

function refuse(message: string): never {
  throw new TidewarpError("BadCheckpoint", message);
}
