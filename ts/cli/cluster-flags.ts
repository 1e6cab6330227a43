import { type Command, InvalidArgumentError } from "commander";
import type { ClusterOptions, NatsOptions } from "../cluster/index.ts";
import { refuse } from "./failure.ts";
import { aDuration, aNumber } from "./flags.ts";

export interface NatsFlags {
  nats?: string;
  natsCreds?: string;
  natsNkey?: string;
  natsCa?: string;
  natsCert?: string;
  natsKey?: string;
}

export interface ClusterFlags extends NatsFlags {
  nodes?: number;
  wait?: number;
  silence?: number;
}

export const NATS_HELP = "the NATS server, as nats://HOST:PORT or tls://HOST:PORT";

/** Adds `ClusterFlags`. */
export function withClusterFlags(command: Command): Command {
  command
    .option("--nats <url>", `run on nodes that have joined ${NATS_HELP}`)
    .option("--nodes <count>", "on how many nodes", aNumber)
    .option("--wait <duration>", "how long to wait for them to be free (default: 5s)", aDuration)
    .option("--silence <duration>", "how long a node or the server may be silent (default: 5s)", aSilence);
  return withCredentialFlags(command);
}

/** Undefined for a run on this machine. */
export function clusterOptions(flags: ClusterFlags & { workers?: unknown }): ClusterOptions | undefined {
  const { nats, nodes, wait, silence } = flags;
  if (nats === undefined) {
    const [stray] = Object.keys(flags).filter((name) => /^(nats.+|nodes|wait|silence)$/.test(name));
    if (stray !== undefined) refuse(`--${stray.replace(/[A-Z]/, "-$&").toLowerCase()} needs --nats`);
    return undefined;
  }
  if (nodes === undefined) refuse("--nats needs --nodes");
  if (flags.workers !== undefined) refuse("On a cluster, --workers belongs to each node's tidewarp join");
  return {
    nats: natsOptions(flags),
    nodes,
    waitSeconds: wait && wait / 1000,
    silenceSeconds: silence && silence / 1000,
  };
}

export function withCredentialFlags(command: Command): Command {
  return command
    .option("--nats-creds <file>", "a NATS credentials file")
    .option("--nats-nkey <file>", "a file with an NKey seed")
    .option("--nats-ca <file>", "the authority that signed the server's certificate")
    .option("--nats-cert <file>", "this client's certificate")
    .option("--nats-key <file>", "that certificate's key");
}

/** Secrets may come from the environment, since any user of a host can read a command line. */
export function natsOptions({ nats, natsCreds, natsNkey, natsCa, natsCert, natsKey }: NatsFlags): NatsOptions {
  const { NATS_USER, NATS_PASSWORD, NATS_TOKEN } = process.env;
  return {
    servers: nats!.split(","),
    user: NATS_USER,
    pass: NATS_PASSWORD,
    token: NATS_TOKEN,
    credentialsFile: natsCreds,
    nkeyFile: natsNkey,
    tls: (natsCa ?? natsCert ?? natsKey) ? { caFile: natsCa, certFile: natsCert, keyFile: natsKey } : undefined,
  };
}

function aSilence(text: string): number {
  const milliseconds = aDuration(text);
  if (milliseconds >= 500) return milliseconds;
  throw new InvalidArgumentError("It must be at least 500ms.");
}
