import { TidewarpError } from "./errors.ts";

/** What one simulation may ask for. Anything past a limit is refused with an error that names it. */
export const limits = Object.freeze({
  processes: 2 ** 25,
  threads: 256,
  /** Events in one chain of zero delays. */
  depth: 1_000_000,
  /** Sends, timers and outputs of one event, each. */
  fanOut: 10_000_000,
  /** Levels of objects inside objects in plain data. */
  nesting: 500,
  /** The estimated size of one payload or output row. */
  payloadBytes: 64 * 2 ** 20,
  /** The estimated size of all the payloads and output rows of one event. */
  eventBytes: 2 ** 29,
  /** The size of one process's `fields`. */
  fieldBytes: 2 ** 30,
});

export function checkFanOut(count: number, what: string): void {
  if (count > limits.fanOut)
    throw new TidewarpError("InvalidSend", `One event made over ${limits.fanOut} ${what}, which is the limit`);
}
