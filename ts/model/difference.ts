import { show } from "./errors.ts";
import { isTypedArray } from "./plain-data.ts";

/** Where two values first differ, and what each holds there. */
export interface Difference {
  path: string;
  left: unknown;
  right: unknown;
}

/**
 * Compares plain data bit for bit. The order of keys and entries counts, and so does which objects are shared,
 * because a handler can see both.
 *
 * @example
 * firstDifference({ queue: [1, 2] }, { queue: [1, 3] }, "state"); // { path: "state.queue[1]", left: 2, right: 3 }
 */
export function firstDifference(left: unknown, right: unknown, root: string): Difference | undefined {
  const rightOf = new Map<object, object>();
  const paired = new Set<object>();

  function compare(a: unknown, b: unknown): Difference | undefined {
    if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) {
      return Object.is(a, b) ? undefined : { path: "", left: a, right: b };
    }
    if (rightOf.get(a) === b) return undefined;
    const tag = Object.prototype.toString.call(a);
    if (rightOf.has(a) || paired.has(b) || tag !== Object.prototype.toString.call(b))
      return { path: "", left: a, right: b };
    rightOf.set(a, b);
    paired.add(b);
    if (Array.isArray(a) || isTypedArray(a)) return compareLists(a, b as unknown[]);
    if (tag !== "[object Object]")
      return under(".entries()", compareLists([...(a as Set<unknown>)], [...(b as Set<unknown>)]));
    for (const key in a) {
      const found = compare((a as Record<string, unknown>)[key], (b as Record<string, unknown>)[key]);
      if (found) return under(`.${key}`, found);
    }
    return under(".keys()", compareLists(Object.keys(a), Object.keys(b)));
  }

  function compareLists(a: ArrayLike<unknown>, b: ArrayLike<unknown>): Difference | undefined {
    for (let i = 0; i < a.length && i < b.length; i++) {
      const found = compare(a[i], b[i]);
      if (found) return under(`[${i}]`, found);
    }
    return under(".length", compare(a.length, b.length));
  }

  return under(root, compare(left, right));
}

function under(step: string, found: Difference | undefined): Difference | undefined {
  return found && { ...found, path: step + found.path };
}

export function describeDifference({ path, left, right }: Difference): string {
  return `${path} was ${show(left)}, then ${show(right)}`;
}
