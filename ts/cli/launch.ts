import type { StartOptions } from "../engine/options.ts";
import { type Simulation, start } from "../engine/simulation.ts";
import type { AnyModel } from "../model/model.ts";
import type { ReplicateOptions } from "../replicate/options.ts";
import { replicate, type Replication } from "../replicate/replicate.ts";
import { type ClusterFlags, clusterOptions } from "./cluster-flags.ts";
import { type EngineFlags, engineOptions } from "./flags.ts";

/** Only commands that use a cluster pay for loading it. */
export function loadCluster(): Promise<typeof import("../cluster/index.ts")> {
  return import("../cluster/index.ts");
}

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

export async function launchReplications(
  model: AnyModel,
  flags: EngineFlags & ClusterFlags,
  options: ReplicateOptions,
): Promise<Replication[]> {
  const all = { workers: flags.workers, memoryLimit: flags.memoryLimit, ...options };
  const cluster = clusterOptions(flags);
  return cluster === undefined ? replicate(model, all) : (await loadCluster()).replicate(model, { ...all, ...cluster });
}
