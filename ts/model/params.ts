import { entriesOf } from "./check-definition.ts";
import { copyData, freezeData, type TypedArray, typedArrayClass } from "./plain-data.ts";

export type Params = Readonly<Record<string, unknown>>;

/**
 * Shared bytes do not bring on a garbage collection, so a loop of runs would pile up their copies. An ordinary buffer of
 * the same size does, and takes no memory while nothing touches it.
 */
const ballasts = new WeakMap<TypedArray, ArrayBuffer>();

/** Merges overrides one level deep into a frozen copy of `defaults`, whose typed arrays threads can share. */
export function resolveParams(defaults: Params, overrides: unknown = {}): Params {
  const given = entriesOf("InvalidOption", "params", overrides, Object.keys(defaults));
  const merged = { ...defaults, ...Object.fromEntries(given.filter(([, value]) => value !== undefined)) };
  return freezeData(copyData(merged, "params", sharedCopy), "params");
}

function sharedCopy(array: TypedArray): TypedArray {
  // A page that is not cross-origin isolated has no SharedArrayBuffer, and no threads either.
  const copy = new (typedArrayClass(array))(new (globalThis.SharedArrayBuffer ?? ArrayBuffer)(array.byteLength));
  copy.set(array as never);
  ballasts.set(copy, new ArrayBuffer(array.byteLength));
  return copy;
}
