import { simulate } from "tidewarp";
import { simulateSequentially } from "tidewarp/testing";
import { expect } from "vitest";
import { firstDifference } from "../model/difference.ts";
import { observe } from "./observe.ts";

export { observe };

export const dealt = ({ id }, workers) => id % workers;

/** 1, 2 and 5 threads, both cancellations and two placements. */
export const everyMode = [
  { workers: 1 },
  ...[2, 5].flatMap((workers) =>
    ["aggressive", "lazy"].flatMap((cancellation) =>
      [undefined, dealt].map((placement) => ({ workers, cancellation, placement })),
    ),
  ),
];

/** Each of those choices at least once. */
export const someModes = [
  { workers: 1 },
  { workers: 2, cancellation: "aggressive", placement: dealt },
  { workers: 5, cancellation: "lazy" },
];

/** Checks that every one of `modes` gives the sequential engine's result bit for bit. Returns it, with their stats. */
export async function expectSequentialResult(model, options, modes = someModes) {
  const { seen } = await observe(simulateSequentially, model, options);
  const stats = [];
  for (const mode of modes) {
    const run = await observe(simulate, model, { ...options, ...mode });
    expect(firstDifference(seen, run.seen, "run"), `${JSON.stringify(mode)} ${run.error?.stack ?? ""}`).toBeUndefined();
    if (run.stats) stats.push(run.stats);
  }
  const total = (name) => stats.reduce((sum, each) => sum + each[name], 0);
  return {
    ...seen,
    stats,
    rolledBack: total("rolledBack"),
    antiMessages: total("antiMessages"),
    lazyMatched: total("lazyMatched"),
  };
}
