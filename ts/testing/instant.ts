import { type ErrorCode, show, TidewarpError } from "../model/errors.ts";

/** Milliseconds since the Unix epoch, a `Date`, or an ISO 8601 string. For a model, its own time. */
export type Instant = number | Date | string;

/** With no zone, `Date` would read a time of day in that of whichever computer runs the test. */
const ISO = /^\d{4}-\d\d-\d\d(T.+(Z|[+-]\d\d:\d\d))?$/;

/** `Date` would take 30 February for a day in March. */
function isIsoInstant(text: string): boolean {
  const day = text.slice(0, 10);
  return ISO.test(text) && new Date(day).toJSON()?.startsWith(day);
}

export function timeOf(instant: unknown, what: string, code: ErrorCode): number {
  const time =
    instant instanceof Date || (typeof instant === "string" && isIsoInstant(instant)) ? +new Date(instant) : instant;
  if (Number.isFinite(time)) return (time as number) + 0;
  const expected = `a finite number, a valid Date, or an ISO string with a zone such as "2030-01-01T09:00:00Z"`;
  throw new TidewarpError(code, `${what} must be ${expected}, not ${show(instant)}`, { value: instant });
}
