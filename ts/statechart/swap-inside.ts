/** Whether to look inside a value: class instances are the user's own business. */
export function isContainer(value: object): boolean {
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}

/** Replaces the objects for which `swap` returns something, copying only the arrays and plain objects above them. */
export function swapInside<T>(value: T, swap: (found: object) => unknown, met = new Map<object, unknown>()): T {
  if (typeof value !== "object" || value === null) return value;
  const swapped = met.get(value) ?? swap(value);
  if (swapped !== undefined) return swapped as T;
  if (!isContainer(value)) return value;
  met.set(value, value);
  let copy: T = value;
  for (const key in value) {
    const item = swapInside(value[key], swap, met);
    if (Object.is(item, value[key])) continue;
    if (copy === value) copy = (Array.isArray(value) ? [...value] : { ...value }) as T;
    (copy as typeof value)[key] = item;
  }
  met.set(value, copy);
  return copy;
}
