import type { KindDefinition } from "../model/definition.ts";
import { generate } from "../model/generate.ts";

/** The quick way to check and copy the flat states of a kind that have the usual keys in the usual order. */
export interface FlatShape {
  fits(state: unknown): boolean;
  copy(state: unknown): unknown;
  /** Makes an earlier copy equal to `state`. */
  overwrite?(copy: unknown, state: unknown): void;
  /** Reads from each line of the cache that the state takes. */
  touch(state: unknown): boolean;
}

export const noShape: FlatShape = {
  fits: () => false,
  copy: (state) => state,
  touch: (state) => typeof state === "function",
};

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
  const primitive = (name: string): string =>
    `&& (typeof (value = state[${name}]) === "number" || typeof value === "boolean" || typeof value === "string" || value === null || value === undefined)`;
  const body = `return {
    fits(state) {
      let count = 0, value;
      for (const key in state) if (key !== keys[count++]) return false;
      return count === ${keys.length} ${names.map(primitive).join("")};
    },
    copy: (state) => ({ ${names.map((name) => `${name}: state[${name}]`)} }),
    overwrite(copy, state) { ${names.map((name) => `copy[${name}] = state[${name}];`).join("")} },
    touch: (state) => state === null ${names.map((name, i) => ((names.length - 1 - i) % 8 === 0 ? `|| state[${name}] === -1` : "")).join("")},
  };`;
  return generate<FlatShape>(kind, { keys }, body) ?? { ...noShape };
}
