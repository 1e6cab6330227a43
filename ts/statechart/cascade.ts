// The bounds on what may follow from one call: timers in an advance, and transitions with no delay between them.
import { show, TidewarpError } from "../model/errors.ts";

/** How many steps before a limit are looked at to name the cycle. */
export const CYCLE_SAMPLE = 64;

export function checkCascadeLimit(limit: unknown = 256): number {
  if (Number.isSafeInteger(limit) && (limit as number) > 0) return limit as number;
  const message = `cascadeLimit must be a whole number from 1, not ${show(limit)}`;
  throw new TidewarpError("InvalidOption", message, { value: limit });
}

/** Loops of `always` that count through a list are ordinary, so this bound is well above the default on timers. */
export function microstepLimit(cascadeLimit: number): number {
  return Math.max(cascadeLimit, 10_000);
}
