import type { KindDefinition } from "../model/definition.ts";
import { generate } from "../model/generate.ts";

/** The quick way to check and copy a small object of primitives. */
export interface FlatShape {
  isFlat(state: unknown): boolean;
  copy(state: unknown): unknown;
}

const shapes = new WeakMap<KindDefinition, FlatShape>();

function isFlat(state: unknown): boolean {
  let count = 0;
  for (const key in state as object) {
    const value = (state as Record<string, unknown>)[key];
    if (++count > 32) return false;
    if (typeof value === "number") continue;
    if (typeof value === "object" ? value !== null : typeof value === "function" || typeof value === "symbol")
      return false;
  }
  return true;
}

/** Each kind gets functions of its own, which then see one shape. */
export function flatShapeOf(kind: KindDefinition): FlatShape {
  if (!shapes.has(kind)) {
    const own = generate<FlatShape["copy"]>({}, "return (state) => ({ ...state });");
    shapes.set(kind, { isFlat, copy: own ?? ((state) => ({ ...(state as object) })) });
  }
  return shapes.get(kind)!;
}
