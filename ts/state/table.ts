import { isTypedArray, type TypedArray, typedArrayClass } from "../model/plain-data.ts";
import { Records, wordsOf } from "./records.ts";

export type Column = TypedArray | unknown[];

/** Rows that each belong to a process. A column holds the same number of values for every row. */
export interface Table {
  id: Uint32Array;
  columns: Record<string, Column>;
}

/** The column that holds a field of a state or a payload. The dot keeps it apart from the engine's own columns. */
export function fieldColumn(name: string): string {
  return `.${name}`;
}

function selectRows(table: Table, rows: Uint32Array): Table {
  const select = <C extends Column>(column: C): C => {
    if (!isTypedArray(column)) return column.slice(0, rows.length).map((_, row) => column[rows[row]]) as C;
    const words = wordsOf(column);
    const rowCount = table.id.length || 1;
    return new Records(words, rows, words.length / rowCount).read(
      typedArrayClass(column) as never,
      0,
      column.length / rowCount,
    );
  };
  return { id: select(table.id), columns: mapColumns(table, (name) => select(table.columns[name])) };
}

/** Joins tables that between them have one row for each id from `first` on, in the order of the ids. */
export function mergeById(tables: readonly Table[], first: number): Table {
  if (tables.length === 1 && tables[0].id.every((id, row) => id === first + row)) return tables[0];
  const rowCount = tables.reduce((sum, { id }) => sum + id.length, 0);
  const merge = <C extends Column>(parts: C[]): C => {
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    const merged = (isTypedArray(parts[0]) ? new (typedArrayClass(parts[0]))(length) : new Array(length)) as C;
    const width = length / rowCount;
    parts.forEach((part, index) => {
      const { id } = tables[index];
      for (let row = 0, from = 0; row < id.length; row++) {
        for (let to = (id[row] - first) * width, end = to + width; to < end;) merged[to++] = part[from++];
      }
    });
    return merged;
  };
  return {
    id: merge(tables.map(({ id }) => id)),
    columns: mapColumns(tables[0], (name) => merge(tables.map(({ columns }) => columns[name]))),
  };
}

/** The rows whose process belongs to each thread. */
export function splitByOwner(table: Table, owners: Uint8Array, threadCount: number): Table[] {
  if (threadCount === 1) return [table];
  const { id } = table;
  const counts = new Uint32Array(threadCount);
  for (let row = 0; row < id.length; row++) counts[owners[id[row]]]++;
  const rows = Array.from(counts, (count) => new Uint32Array(count));
  for (let row = id.length; row-- > 0;) rows[owners[id[row]]][--counts[owners[id[row]]]] = row;
  return rows.map((own) => selectRows(table, own));
}

function mapColumns(table: Table, make: (name: string) => Column): Record<string, Column> {
  return Object.fromEntries(Object.keys(table.columns).map((name) => [name, make(name)]));
}
