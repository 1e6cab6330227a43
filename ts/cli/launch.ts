import type { StartOptions } from "../engine/options.ts";
import { type Simulation, start } from "../engine/simulation.ts";
import type { AnyModel } from "../model/model.ts";
import { type ClusterFlags, clusterOptions, loadCluster } from "./cluster.ts";
import { type EngineFlags, engineOptions } from "./flags.ts";

/** Starts a simulation where the flags say. Every command starts its simulations here. */
export async function launch(
  model: AnyModel,
  flags: EngineFlags & ClusterFlags,
  options: StartOptions,
): Promise<Simulation> {
  const all = { ...engineOptions(flags), ...options };
  const cluster = clusterOptions(flags);
  return cluster === undefined ? start(model, all) : (await loadCluster()).start(model, { ...all, ...cluster });
}
