import type { KindDefinition } from "../model/definition.ts";
import { generate } from "../model/generate.ts";

/** The quick way to check and copy the flat states of a kind that have the usual keys in the usual order. */
export interface FlatShape {
  fits(state: unknown): boolean;
  copy(state: unknown): unknown;
  /** The same for generated code. `copy` overwrites `spare`, which is an earlier copy, or sets it to a new one. */
  readonly source?: { keys: string[]; check(otherwise: string): string; copy: string };
}

export const noShape: FlatShape = { fits: () => false, copy: (state) => state };

const shapes = new WeakMap<KindDefinition, FlatShape>();

/** Whether this is a small plain object of primitives. */
export function isFlat(state: unknown): state is object {
  if (state === null || Object.getPrototypeOf(state) !== Object.prototype) return false;
  let count = 0;
  for (const key in state as object)
    if (++count > 32 || key === "__proto__" || !isPrimitive((state as Record<string, unknown>)[key])) return false;
  return true;
}

function isPrimitive(value: unknown): boolean {
  return typeof value === "object" ? value === null : typeof value !== "function" && typeof value !== "symbol";
}

/** The first flat state that a kind ever has on this thread sets its usual shape. */
export function flatShapeOf(kind: KindDefinition, example: object): FlatShape {
  if (!shapes.has(kind)) shapes.set(kind, makeShape(kind, Object.keys(example)));
  return shapes.get(kind)!;
}

function makeShape(kind: KindDefinition, keys: string[]): FlatShape {
  const names = keys.map((key) => JSON.stringify(key));
  const literal = `{ ${names.map((name) => `${name}: state[${name}]`).join()} }`;
  const primitive = (
    name: string,
  ): string => `(typeof (value = state[${name}]) === "number" || typeof value === "boolean"
    || typeof value === "string" || value === null || value === undefined)`;
  const source = {
    keys,
    check: (otherwise: string) => `
      let count = 0, value;
      for (const key in state) {
        if (key !== keys[count++]) ${otherwise};
      }
      if (!(${[`count === ${keys.length}`, ...names.map(primitive)].join(" && ")})) ${otherwise};`,
    copy: `if (spare === undefined) spare = ${literal}; else { ${names.map((name) => `spare[${name}] = state[${name}];`).join("")} }`,
  };
  const body = `return { fits(state) { ${source.check("return false")} return true; }, copy: (state) => (${literal}) };`;
  const generated = generate<FlatShape>(kind, { keys }, body);
  return generated ? { ...generated, source } : { ...noShape };
}
