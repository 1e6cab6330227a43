import { startingParams } from "../engine/checkpoint-fit.ts";
import { decodeCheckpoint } from "../engine/checkpoint.ts";
import { listenerFailed } from "../engine/crew.ts";
import type { Outcome } from "../engine/job.ts";
import { makeResult } from "../engine/result.ts";
import { checkEndTime, refuseWhileImporting } from "../engine/simulation.ts";
import { show, TidewarpError } from "../model/errors.ts";
import { type AnyModel, requireModel } from "../model/model.ts";
import { Plan } from "../model/plan.ts";
import { type Batch, runBatch } from "./batch.ts";
import { readOptions, type ReplicateOptions, type Seed } from "./options.ts";
import { type Pool, threadPool } from "./pool.ts";

/** What `measure` gave for one run. */
export interface Replication<Value = unknown> {
  scenario: string;
  seed: Seed;
  value: Value;
}

/**
 * Runs every scenario with every seed, as whole simulations side by side. Resolves to their values by scenario, then
 * by seed, in the order given.
 *
 * @example
 * const runs = await replicate(model, {
 *   seeds: 20,
 *   scenarios: { today: {}, "one more": { agents: 15 } },
 *   until: 480,
 *   measure: (result) => result.state("centre", 0).abandoned,
 * });
 * console.table(summarize(runs));
 */
export function replicate<M extends AnyModel, Value>(
  model: M,
  options: ReplicateOptions<M, Value>,
): Promise<Replication<Value>[]> {
  return replicateOn(model, options, (size) => threadPool(model, size, options as ReplicateOptions));
}

/** `replicate`, on the runners that `openPool` gives for a batch of `size` runs. */
export async function replicateOn<M extends AnyModel, Value>(
  model: M,
  given: ReplicateOptions<M, Value>,
  openPool: (size: number) => Pool | Promise<Pool>,
): Promise<Replication<Value>[]> {
  refuseWhileImporting();
  requireModel(model);
  const options = given as ReplicateOptions<AnyModel, Value>;
  const { seeds, scenarios } = readOptions(options);
  const { until, from, checkPurity, memoryLimit } = options;
  const checkpoint = from && decodeCheckpoint(from);
  checkEndTime(until ?? Infinity, checkpoint?.position.now ?? 0);
  const plans = scenarios.map(([, overrides]) => new Plan(model, startingParams(model, checkpoint, overrides)));
  const size = seeds.length * scenarios.length;
  const replications = new Array<Replication<Value>>(size);
  const scenarioOf = (index: number): number => Math.floor(index / seeds.length);
  const seedOf = (index: number): Seed => seeds[index % seeds.length];
  let done = 0;

  async function take(index: number, outcome: Outcome): Promise<void> {
    const run = { scenario: scenarios[scenarioOf(index)][0], seed: seedOf(index) };
    if ("error" in outcome) throw naming(run, outcome.error);
    let listener = "measure";
    try {
      const result = makeResult(plans[scenarioOf(index)], outcome.pause, outcome.states, undefined);
      replications[index] = { ...run, value: await options.measure(result, { ...run }) };
      listener = "onProgress";
      done++;
      options.onProgress?.({ done, total: size });
    } catch (cause) {
      throw naming(run, listenerFailed(listener, cause));
    }
  }

  const job: Batch["job"] = (index) => {
    return { seed: seedOf(index), params: plans[scenarioOf(index)].params, until, from, checkPurity, memoryLimit };
  };
  await runBatch({ size, job, take }, await openPool(size), options.signal);
  return replications;
}

/** Adds to an error which run it ended, so that it can be run alone. */
function naming(run: { scenario: string; seed: Seed }, error: unknown): unknown {
  if (!(error instanceof TidewarpError)) return error;
  const message = `Scenario ${show(run.scenario)}, seed ${show(run.seed)}: ${error.message}`;
  const named = new TidewarpError(error.code, message, { ...error, ...run });
  named.stack = error.stack?.replace(error.message, () => message);
  return named;
}
