import { refuseOption } from "../engine/options.ts";
import { TidewarpError } from "../model/errors.ts";
import { limits } from "../model/limits.ts";
import type { NatsOptions } from "./connection.ts";

/** What a run on a cluster takes besides its usual options. */
export interface ClusterOptions {
  /** The server's URL, or the options of the NATS client. There is no default. */
  nats: string | NatsOptions;
  /** How many nodes to run on. */
  nodes: number;
  /** How long to wait for that many to be free. Default: 5. */
  waitSeconds?: number;
  /** How long a node, the coordinator or the server may be silent before the run fails. Default: 5. */
  silenceSeconds?: number;
}

/** The usual options, less those about threads, which each node chooses when it joins. */
export type OnCluster<Options> = Omit<Options, "workers" | "spawn"> & ClusterOptions;

export function checkThreadCount(name: string, value: number): void {
  if (!(Number.isInteger(value) && value >= 1 && value <= limits.threads))
    refuseOption(name, `a whole number from 1 to ${limits.threads}`, value);
}

/** Checks the cluster's own options, and parts them from the rest. */
export function splitOptions<Options>(options: OnCluster<Options>): [Required<ClusterOptions>, Options] {
  if (typeof options !== "object" || options === null) refuseOption("The options", "an object", options);
  const { nats, nodes, waitSeconds = 5, silenceSeconds = 5, ...rest } = options;
  checkThreadCount("nodes", nodes);
  if (!(typeof waitSeconds === "number" && waitSeconds > 0)) refuseOption("waitSeconds", "above 0", waitSeconds);
  if (!(Number.isFinite(silenceSeconds) && silenceSeconds >= 0.5))
    refuseOption("silenceSeconds", "a finite number from 0.5 on", silenceSeconds);
  for (const [name, value] of Object.entries(rest)) {
    if ((name === "workers" || name === "spawn") && value !== undefined)
      throw new TidewarpError("InvalidOption", `A run on a cluster takes no ${name}: each node has its own threads`);
  }
  return [{ nats, nodes, waitSeconds, silenceSeconds }, rest as Options];
}
