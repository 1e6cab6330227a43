// Outputs as one list of values. Between threads, a flat object would cost several times what its values do.
//
//   | the index of its keys | a value for each key |      a flat object
//   | -1 | the row |                                      any row
import { noKeys } from "../model/shapes.ts";

/** A list of keys is noted again if it is not among this many last ones. */
const RECENT = 8;

export interface PackedRows {
  readonly values: unknown[];
  readonly keyLists: (readonly string[])[];
}

/** Appends a row, which is a copy of plain data. Returns where it starts. */
export function packRow({ values, keyLists }: PackedRows, row: unknown, flatten: boolean): number {
  const at = values.push(-1) - 1;
  let shape = flatten && row?.constructor === Object ? noKeys : undefined;
  for (const key in shape && (row as object)) {
    const value = (row as Record<string, unknown>)[key];
    // An object inside may refer to the row.
    if ((typeof value === "object" && value !== null) || (shape = shape!.with(key)).isLong) {
      shape = undefined;
      values.length = at + 1;
      break;
    }
    values.push(value);
  }
  if (shape === undefined) values.push(row);
  else {
    const index = keyLists.indexOf(shape.keys, -RECENT);
    values[at] = index < 0 ? keyLists.push(shape.keys) - 1 : index;
  }
  return at;
}

export function unpackRow({ values, keyLists }: PackedRows, at: number): unknown {
  const index = values[at] as number;
  if (index < 0) return values[at + 1];
  let shape = noKeys;
  for (const key of keyLists[index]) shape = shape.with(key);
  return shape.build(values, at + 1);
}

/** Lets go of what may be large in a row that nobody will unpack. */
export function forgetRow({ values, keyLists }: PackedRows, at: number): void {
  values.fill(0, at + 1, at + 1 + (keyLists[values[at] as number]?.length ?? 1));
}
