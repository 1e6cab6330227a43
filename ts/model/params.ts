import { entriesOf } from "./check-definition.ts";
import { copyData, freezeData, type TypedArray, typedArrayClass } from "./plain-data.ts";

export type Params = Readonly<Record<string, unknown>>;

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
  return copy;
}
