// What a suite is written with. `main.ts` runs the suites.
import { type AnyModel, type Result, simulate, type SimulateOptions } from "tidewarp";

/** One timed run. */
export interface Measurement {
  /** Committed events, or whatever else the group counts. */
  count: number;
  seconds: number;
  /** From the call to its result, and so with the start of any threads. */
  callSeconds?: number;
  /** Contestants of one group that give a digest must agree on it. */
  digest?: string | number;
  note?: string;
}

/** Does one run in a process of its own. `scale` multiplies its length. */
export type Contestant = (scale: number) => Measurement | Promise<Measurement>;

/** Contestants that take turns. Ratios are to the first. */
export interface Group {
  title: string;
  contestants: Record<string, Contestant>;
}

export function defineSuite(groups: Group[]): Group[] {
  return groups;
}

/** The same run on one thread, on two, and under `"auto"`. */
export function onEachChoiceOfThreads(
  run: (workers: number | "auto", scale: number) => Promise<Measurement>,
): Group["contestants"] {
  return {
    "1 thread": (scale) => run(1, scale),
    "2 threads": (scale) => run(2, scale),
    auto: (scale) => run("auto", scale),
  };
}

/** Times a model from the start of `init` to the end of the run. */
export async function measure<M extends AnyModel>(
  model: M,
  options: SimulateOptions<M>,
  digestOf?: (result: Result<M>) => string | number,
): Promise<Measurement> {
  const began = performance.now();
  const result = await simulate(model, options);
  const callSeconds = (performance.now() - began) / 1000;
  const { committed, processed, seconds, workers, lazyMatched, antiMessages } = result.stats;
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const notes = [
    workers > 1 && `efficiency ${percent(committed / processed)}`,
    lazyMatched > 0 && `matched ${percent(lazyMatched / (lazyMatched + antiMessages))}`,
    typeof options.workers !== "number" && `ended on ${workers}`,
  ];
  return { count: committed, seconds, callSeconds, digest: digestOf?.(result), note: notes.filter(Boolean).join(", ") };
}
