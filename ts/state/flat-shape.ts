import type { KindDefinition } from "../model/definition.ts";
import { generate } from "../model/generate.ts";

/** The quick way to check and copy the flat states of a kind that have the usual keys in the usual order. */
export interface FlatShape {
  fits(state: unknown): boolean;
  /** Overwrites `spare`, which an earlier call returned, or else makes a new object. */
  copy(state: unknown, spare: unknown): unknown;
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
  if (!shapes.has(kind)) shapes.set(kind, makeShape(Object.keys(example)));
  return shapes.get(kind)!;
}

function makeShape(keys: string[]): FlatShape {
  const names = keys.map((key) => JSON.stringify(key));
  const checks = names.map((name) => `(typeof state[${name}] === "number" || isPrimitive(state[${name}]))`);
  return (
    generate<FlatShape>(
      // Spelled out in the source, the keys are interned and compare as pointers.
      { isPrimitive },
      `const keys = [${names.join()}];
      return {
        fits(state) {
          let count = 0;
          for (const key in state) if (key !== keys[count++]) return false;
          return ${[`count === ${keys.length}`, ...checks].join(" && ")};
        },
        copy(state, spare) {
          if (spare === undefined) return { ${names.map((name) => `${name}: state[${name}]`).join()} };
          ${names.map((name) => `spare[${name}] = state[${name}];`).join("")}
          return spare;
        },
      };`,
    ) ?? { ...noShape }
  );
}
