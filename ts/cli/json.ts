/** Plain data as JSON. A map becomes its entries, a set or typed array a list, and a number that JSON lacks a string. */
export function toJson(data: unknown, indent?: number): string {
  return JSON.stringify(data, spell, indent);
}

function spell(_key: string, value: unknown): unknown {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  const listed = value instanceof Map || value instanceof Set || ArrayBuffer.isView(value);
  return listed ? [...(value as Iterable<unknown>)] : value;
}
