import type { Journal } from "./definition.ts";
import { TidewarpError } from "./errors.ts";
import { checkFanOut } from "./limits.ts";

/** What a handler destroyed, for its inverse. */
export class JournalEntries implements Journal {
  readonly values: unknown[] = [];

  push(value: unknown): void {
    this.values.push(value);
  }

  pop<T>(): T {
    if (this.values.length > 0) return this.values.pop() as T;
    throw new TidewarpError("Divergence", "An inverse popped more from ctx.journal than its handler pushed");
  }
}

/** What one run of a handler has left for its caller to deal with, before another can run. Most leave nothing. */
export class LooseEnds {
  /** Earlier deskfuls of sends. */
  spilled: Int32Array[] | undefined = undefined;
  stopped = false;
  /** Whether the kernel must hear of the event before the next. A journal alone does not ask that. */
  endsBatch = false;
  journal: JournalEntries | undefined = undefined;
  private spilledSends = 0;

  /** Takes a deskful to make room for one more send. If that is refused, the deskful stays the desk's alone. */
  spill(deskful: Int32Array, sendCount: number): void {
    this.checkSends(sendCount + 1);
    (this.spilled ??= []).push(deskful);
    this.spilledSends += sendCount;
  }

  /** Refuses the event if these sends and the spilled ones are too many. */
  checkSends(sendCount: number): void {
    checkFanOut(this.spilledSends + sendCount, "sends");
  }
}
