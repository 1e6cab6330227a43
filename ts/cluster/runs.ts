import { checkOptions, type SimulateOptions, type StartOptions } from "../engine/options.ts";
import type { Result } from "../engine/result.ts";
import { refuseWhileImporting, runOnce, Simulation } from "../engine/simulation.ts";
import type { AnyModel } from "../model/model.ts";
import type { ReplicateOptions } from "../replicate/options.ts";
import { replicateOn, type Replication } from "../replicate/replicate.ts";
import { hire } from "./hire.ts";
import { teamLauncher } from "./launcher.ts";
import { type OnCluster, splitOptions } from "./options.ts";
import { teamRunners } from "./runners.ts";

/**
 * The main entry's `start`, on the threads of `nodes` hosts that have joined. They are free again when it is closed.
 *
 * @example
 * const simulation = await start(model, { nats: process.env.NATS_URL!, nodes: 2, from: checkpoint });
 * await simulation.advanceTo(500);
 * await simulation.close();
 */
export async function start<M extends AnyModel>(model: M, given: OnCluster<StartOptions<M>>): Promise<Simulation<M>> {
  refuseWhileImporting();
  const [cluster, options] = splitOptions<StartOptions<M>>(given);
  checkOptions(options, ["until"]);
  const team = await hire(model, cluster, options.signal);
  try {
    return await Simulation.open(model, options, (plan, resolved) => ({ first: teamLauncher(team, plan, resolved) }));
  } catch (error) {
    await team.close(false);
    throw error;
  }
}

/**
 * The main entry's `simulate`, on the threads of `nodes` hosts that have joined. The result is the same.
 *
 * @example
 * const result = await simulate(model, { nats: process.env.NATS_URL!, nodes: 2, until: 10_000 });
 */
export async function simulate<M extends AnyModel>(model: M, given: OnCluster<SimulateOptions<M>>): Promise<Result<M>> {
  const [cluster, options] = splitOptions<SimulateOptions<M>>(given);
  return runOnce(options, (rest) => start(model, { ...rest, ...cluster }));
}

/**
 * The main entry's `replicate`, with one run at a time on each thread of `nodes` hosts that have joined.
 *
 * @example
 * const runs = await replicate(model, { nats, nodes: 4, seeds: 1000, until: 480, measure: (result) => result.now });
 */
export async function replicate<M extends AnyModel, Value>(
  model: M,
  given: OnCluster<ReplicateOptions<M, Value>>,
): Promise<Replication<Value>[]> {
  const [cluster, options] = splitOptions<ReplicateOptions<M, Value>>(given);
  return replicateOn(model, options, async () => ({ first: teamRunners(await hire(model, cluster, options.signal)) }));
}
