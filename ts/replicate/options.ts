import { checkOptions, refuseOption, type SimulateOptions } from "../engine/options.ts";
import type { Result } from "../engine/result.ts";
import { entriesOf } from "../model/check-definition.ts";
import { show, TidewarpError } from "../model/errors.ts";
import type { AnyModel, ParamsOf } from "../model/model.ts";

const MOST_RUNS = 10_000_000;
const inherited = ["until", "params", "from", "workers", "checkPurity", "memoryLimit", "signal", "spawn"] as const;

export type Seed = number | string;

/** Options of `replicate`. `workers` is how many simulations run at once; `memoryLimit` is for each. */
export interface ReplicateOptions<M = AnyModel, Value = unknown> extends Pick<
  SimulateOptions<M>,
  (typeof inherited)[number]
> {
  /** A list, or a count: `3` is `[1, 2, 3]`. Every scenario runs with each. */
  seeds: number | readonly Seed[];
  /** Overrides of `params`, by the scenario's name. Default: one scenario, `"base"`. */
  scenarios?: Record<string, Partial<ParamsOf<M>>>;
  /** Takes what matters from each result, on the calling thread, as the runs end. */
  measure(result: Result<M>, run: { scenario: string; seed: Seed }): Value | Promise<Value>;
  /** Called after each `measure`. */
  onProgress?(progress: { done: number; total: number }): void;
}

/** Checks the options, and lists the seeds and each scenario's overrides. */
export function readOptions(options: ReplicateOptions): { seeds: Seed[]; scenarios: [string, object][] } {
  entriesOf("InvalidOption", "The options", options, ["seeds", "scenarios", "measure", "onProgress", ...inherited]);
  const { seeds, scenarios = { base: {} }, measure, ...rest } = options;
  checkOptions(rest);
  if (typeof measure !== "function") refuseOption("measure", "a function", measure);
  const named = entriesOf("InvalidOption", "scenarios", scenarios);
  if (named.length === 0) refuse("scenarios must name at least one scenario", scenarios);
  const count = Array.isArray(seeds) ? seeds.length : (seeds as number);
  if (!(Number.isInteger(count) && count >= 1))
    refuseOption("seeds", "a count from 1 on, or a list of at least one", seeds);
  if (count * named.length > MOST_RUNS)
    refuse(`seeds and scenarios make ${count * named.length} runs; the limit is ${MOST_RUNS}`, count);
  return {
    seeds: typeof seeds === "number" ? Array.from({ length: count }, (_, index) => index + 1) : distinct(seeds),
    scenarios: named.map(([name, overrides]) => {
      const given = entriesOf("InvalidOption", `The scenario ${show(name)}`, overrides);
      return [name, { ...options.params, ...Object.fromEntries(given.filter(([, value]) => value !== undefined)) }];
    }),
  };
}

/** A repeated seed repeats its run, which would make a confidence interval too narrow. */
function distinct(seeds: readonly Seed[]): Seed[] {
  const met = new Set<string>();
  for (const seed of seeds) {
    checkOptions({ seed: seed ?? null });
    if (met.has(String(seed))) refuse(`seeds has ${show(seed)} twice`, seed);
    met.add(String(seed));
  }
  return [...seeds];
}

function refuse(message: string, value: unknown): never {
  throw new TidewarpError("InvalidOption", message, { value });
}
