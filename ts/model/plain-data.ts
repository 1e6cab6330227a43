// One walk over plain data that checks it, measures it, and copies or freezes it.
import { show, TidewarpError } from "./errors.ts";
import { limits } from "./limits.ts";
import { noKeys } from "./shapes.ts";

export type TypedArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array
  | BigInt64Array
  | BigUint64Array;

const enum Mode {
  Freeze,
  Check,
  Copy,
  CopyAgain,
}

/** Of the value that was last walked: its items, an estimate of its bytes, and whether JSON would keep all of it. */
export const lastSize = { items: 0, bytes: 0, fitsJson: true };

/** Below this many objects a linear search beats a Map. */
const FEW = 12;
const fewMet: (object | undefined)[] = new Array(2 * FEW).fill(undefined);
let metCount = 0;
let manyMet: Map<object, object> | undefined;
let typedArrays: TypedArray[] | undefined;
let mode = Mode.Check;
let copyTypedArray: (array: TypedArray) => TypedArray;

/** Unwinds the walk, gathering the path on its way out. */
class Refusal {
  path = "";
  constructor(
    readonly value: unknown,
    readonly reason: string = show(value),
  ) {}
}

/** Returns a deep copy in which shared references and cycles survive. `root` names the value in an error. */
export function copyData<T>(value: T, root: string, copyArray?: typeof ownCopy): T {
  return walk(value, root, Mode.Copy, visit, copyArray) as T;
}

/** Puts copies in the place of the items of a list. Its size is that of the items alone. */
export function copyEach(items: unknown[], root: string): unknown[] {
  return arePrimitives(items) ? items : (walk(items, root, Mode.Copy, visitEach) as unknown[]);
}

/** Copies a list that is known to be plain data and that nobody will change. A list of primitives is returned as it is. */
export function copyAgain(items: unknown[]): unknown[] {
  return arePrimitives(items) ? items : (walk(items.slice(), "", Mode.CopyAgain, visitEach) as unknown[]);
}

function arePrimitives(items: unknown[]): boolean {
  startCount();
  for (let i = 0; i < items.length; i++) if (!notePrimitive(items[i])) return false;
  return true;
}

export function checkData(value: unknown, root: string): void {
  walk(value, root, Mode.Check);
}

/** Freezes a value in place. Frozen parts below the root are taken as done, so the cost follows what is new. */
export function freezeData<T>(value: T, root: string): T {
  return walk(value, root, Mode.Freeze) as T;
}

/** Whether an error comes of changing something frozen. */
export function isWriteToFrozen(thrown: unknown): thrown is TypeError {
  // The words of V8, SpiderMonkey and JavaScriptCore. Each is a phrase, so a property named "deleted" does not match.
  const wording = / read.?only[ .]|is read-only|not extensible|(Cannot|to) delete|non-configurable/;
  return thrown instanceof TypeError && wording.test(thrown.message);
}

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && "length" in value;
}

function ownCopy(array: TypedArray): TypedArray {
  // Not `slice`, which shares the bytes of a Buffer.
  return new (typedArrayClass(array))(array);
}

export function typedArrayClass(array: TypedArray): new (source: TypedArray | ArrayBufferLike | number) => TypedArray {
  return globalThis[array[Symbol.toStringTag]] as never;
}

function startCount(): void {
  lastSize.items = lastSize.bytes = 0;
  lastSize.fitsJson = true;
}

function walk(value: unknown, root: string, wanted: Mode, start = visit, copyArray = ownCopy): unknown {
  mode = wanted;
  copyTypedArray = copyArray;
  startCount();
  try {
    return start(value, 0);
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    const path = root + (thrown.path.length > 200 ? `${thrown.path.slice(0, 200)}…` : thrown.path);
    const allowed = "primitives, arrays, plain objects, Map, Set and typed arrays";
    const message = `${path} is ${thrown.reason}, which is not plain data (${allowed})`;
    throw new TidewarpError("NotPlainData", message, { path, value: thrown.value });
  } finally {
    for (let i = 2 * Math.min(metCount, FEW); i-- > 0;) fewMet[i] = undefined;
    metCount = 0;
    manyMet = typedArrays = undefined;
  }
}

function visit(value: unknown, depth: number): unknown {
  if (notePrimitive(value)) return value;
  if (typeof value !== "object") throw new Refusal(value);
  return visitObject(value!, depth + 1);
}

function visitEach(list: unknown): unknown {
  const items = list as unknown[];
  for (let i = 0; i < items.length; i++) items[i] = visit(items[i], 1);
  return items;
}

/** Counts a value and returns true, if it is a primitive that may be in plain data. */
function notePrimitive(value: unknown): boolean {
  if (typeof value === "number") {
    if (value === 0 ? Object.is(value, -0) : value - value !== 0) lastSize.fitsJson = false;
  } else if (typeof value === "string") lastSize.bytes += value.length;
  else if (value === undefined || typeof value === "bigint") lastSize.fitsJson = false;
  else if (value !== null && typeof value !== "boolean") return false;
  lastSize.items++;
  lastSize.bytes += 16;
  return true;
}

function visitObject(value: object, depth: number): object {
  lastSize.items++;
  lastSize.bytes += 16;
  if (mode === Mode.Freeze && depth > 1 && Object.isFrozen(value)) return value;
  let met = manyMet?.get(value);
  for (let i = 2 * Math.min(metCount, FEW); (i -= 2) >= 0;) if (fewMet[i] === value) met = fewMet[i + 1];
  if (met !== undefined) {
    lastSize.fitsJson = false;
    return met;
  }
  if (depth > limits.nesting) throw new Refusal(undefined, `nested over ${limits.nesting} levels deep`);
  lastSize.bytes += 32;

  // V8 leaves compiled code to get a prototype.
  const prototype =
    Array.isArray(value) && value.constructor === Array ? Array.prototype : Object.getPrototypeOf(value);
  let twin: object;
  if (prototype === Object.prototype) twin = visitRecord(value as Record<string, unknown>, depth);
  else if (prototype === Array.prototype) twin = visitArray(value as unknown[], depth);
  else {
    lastSize.fitsJson = false;
    if (isTypedArray(value)) return visitTypedArray(value);
    // Between threads it would gain one, and with it keys such as "constructor".
    if (prototype === null) throw new Refusal(value, "an object with no prototype (spread it, or use a Map)");
    twin = visitByClassName(value, prototype.constructor?.name, depth);
  }
  return mode === Mode.Freeze ? Object.freeze(twin) : twin;
}

/** By name, because a test runner may give a model other built-in classes than the library's. */
function visitByClassName(value: object, name: unknown, depth: number): object {
  if (name === "Map") return visitMap(value as Map<unknown, unknown>, depth);
  if (name === "Set") return visitSet(value as Set<unknown>, depth);
  if (name === "Array") return visitArray(value as unknown[], depth);
  if (name === "Object" && Object.getPrototypeOf(Object.getPrototypeOf(value)) === null)
    return visitRecord(value as Record<string, unknown>, depth);
  throw new Refusal(value);
}

/** Notes that `value` was met, and returns what stands for it in the result. */
function meet<T extends object>(value: T, copy: T): T {
  const twin = mode >= Mode.Copy ? copy : value;
  if (metCount < FEW) {
    fewMet[2 * metCount] = value;
    fewMet[2 * metCount + 1] = twin;
  } else (manyMet ??= new Map()).set(value, twin);
  metCount++;
  return twin;
}

function within(thrown: unknown, step: string): unknown {
  if (thrown instanceof Refusal) thrown.path = step + thrown.path;
  return thrown;
}

function visitRecord(value: Record<string, unknown>, depth: number): object {
  let shape = noKeys;
  let nested = false;
  for (const key in value) {
    if (key === "__proto__") throw within(new Refusal(key, "a reserved name"), `.${key}`);
    if (mode >= Mode.Copy) shape = shape.with(key);
    if (!notePrimitive(value[key])) nested = true;
  }
  if ((mode === Mode.Check || mode === Mode.Copy) && Object.getOwnPropertySymbols(value).length > 0)
    throw new Refusal(value, "an object with a symbol as a key");
  const twin = meet(value, mode >= Mode.Copy ? (shape.copy(value) as typeof value) : value);
  if (!nested) return twin;
  for (const key in value) {
    const item = value[key];
    if (typeof item === "object" ? item === null : typeof item !== "function" && typeof item !== "symbol") continue;
    try {
      const own = visit(item, depth);
      if (twin !== value) twin[key] = own;
    } catch (thrown) {
      throw within(thrown, `.${key}`);
    }
  }
  return twin;
}

function visitArray(value: unknown[], depth: number): unknown[] {
  const twin = meet(value, mode >= Mode.Copy ? value.slice() : value);
  let index = 0;
  try {
    for (; index < value.length; index++) {
      if (notePrimitive(value[index])) continue;
      const item = visit(value[index], depth);
      if (twin !== value) twin[index] = item;
    }
  } catch (thrown) {
    throw within(thrown, `[${index}]`);
  }
  return twin;
}

function visitMap(value: Map<unknown, unknown>, depth: number): object {
  const twin = meet(value, new Map());
  for (const [key, item] of value) {
    try {
      const twinKey = visit(key, depth);
      const twinItem = visit(item, depth);
      if (twin !== value) twin.set(twinKey, twinItem);
    } catch (thrown) {
      throw within(thrown, `.get(${show(key)})`);
    }
  }
  return lock(twin);
}

function visitSet(value: Set<unknown>, depth: number): object {
  const twin = meet(value, new Set());
  try {
    for (const item of value) {
      const twinItem = visit(item, depth);
      if (twin !== value) twin.add(twinItem);
    }
  } catch (thrown) {
    throw within(thrown, ".values()");
  }
  return lock(twin);
}

function visitTypedArray(value: TypedArray): TypedArray {
  lastSize.bytes += value.byteLength;
  // Copies of two views would no longer share their bytes. Only recent views are compared, to stay linear.
  if (mode === Mode.Check) {
    if ((typedArrays ??= []).some((other) => overlap(other, value)))
      throw new Refusal(value, "a view that overlaps another");
    if (typedArrays.push(value) > FEW) typedArrays.shift();
  }
  return meet(value, mode >= Mode.Copy ? copyTypedArray(value) : value);
}

function overlap(a: TypedArray, b: TypedArray): boolean {
  return (
    a.buffer === b.buffer && a.byteOffset < b.byteOffset + b.byteLength && b.byteOffset < a.byteOffset + a.byteLength
  );
}

function lock(collection: object): object {
  if (mode === Mode.Freeze && !Object.isFrozen(collection)) lockCollection(collection);
  return collection;
}

/** `Object.freeze` does not stop a collection's own methods. */
export function lockCollection(collection: object): void {
  for (const method of ["add", "set", "getOrInsert", "getOrInsertComputed", "delete", "clear"])
    if (method in collection) Object.defineProperty(collection, method, { value: refuseChange });
}

function refuseChange(): never {
  throw new TypeError("Cannot change a read-only Map or Set");
}
