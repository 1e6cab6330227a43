/** The method of a `Simulator` that made a trace entry. */
export type Operation = "make" | "advance" | "advanceTo" | "advanceToNext" | "fireTimer" | "send";

/** One thing that happened in a world. A field is present only where it applies. */
export interface TraceEntry {
  operation: Operation;
  /**
   * `"Fired"`: a timer ran. `"Delivered"`: another event did. `"Noop"`: an advance found nothing due. `"Stale"`:
   * `fireTimer` found no timer. `"Started"`: `make` has something to list. `"Stopped"`: a handler called `ctx.stop()`.
   */
  outcome: "Fired" | "Delivered" | "Noop" | "Stale" | "Started" | "Stopped";
  reason?: "NotArmed";
  at: number;
  /** The path of the timer that fired, or the name that matched none. */
  timer?: string;
  /** The type of the event, unless it is a machine's timer. */
  event?: string;
  /** A machine's own actions, which are listed and not run. */
  actions?: { type: string; params?: unknown }[];
  /** The promises, callbacks and observables that a machine would have started. */
  notStarted?: { id: string; path: string; input: unknown }[];
  /** In a model, the process that ran. */
  process?: number;
  /** The rows that it gave to `ctx.output`. */
  outputs?: unknown[];
}

/** A list from the newest entry back, so that worlds share their common past. */
export type Trace = { readonly entry: TraceEntry; readonly earlier: Trace } | undefined;

/** The last `count` entries, oldest first. */
export function entriesIn(trace: Trace, count = Infinity): Readonly<TraceEntry>[] {
  const entries: TraceEntry[] = [];
  for (let link = trace; link !== undefined && entries.length < count; link = link.earlier) entries.push(link.entry);
  return entries.reverse().map((entry) => Object.freeze(entry));
}
