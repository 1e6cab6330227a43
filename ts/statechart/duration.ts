import ms from "ms";
import { type ErrorCode, show, TidewarpError } from "../model/errors.ts";

/** Milliseconds, or a number with one unit, such as `"5 seconds"`, `"90 days"` or `"1.5h"`. */
export type Duration = number | string;

export function millisecondsOf(duration: unknown, what: string, code: ErrorCode): number {
  // Rounded, because 1.1 * 1000 is a little more than 1100.
  const parsed = typeof duration === "string" ? Number(ms((duration.trim() || "?") as "0")?.toPrecision(15)) : duration;
  if (typeof parsed === "number" && parsed >= 0 && parsed < Infinity) return parsed;
  const expected = `a duration of 0 or more: milliseconds, or a number with one unit such as "5 seconds" or "1.5h"`;
  throw new TidewarpError(code, `${what} must be ${expected}, not ${show(duration)}`, { value: duration });
}
