import type { Command } from "commander";
import { NATS_HELP, type NatsFlags, natsOptions, withCredentialFlags } from "./cluster-flags.ts";
import { notify } from "./failure.ts";
import { aNumber, withModelFile } from "./flags.ts";
import { onInterrupt } from "./interrupt.ts";
import { loadCluster } from "./launch.ts";
import { loadModel } from "./model-file.ts";

interface JoinFlags extends NatsFlags {
  export?: string;
  workers?: number;
  name?: string;
}

export function addJoin(program: Command): void {
  const command = withModelFile(program.command("join"))
    .description("offer this host's cores to runs of a model on a cluster")
    .option("--workers <count>", "how many threads (default: one for each core)", aNumber)
    .option("--name <name>", "what messages call this node (default: its host and process id)")
    .requiredOption("--nats <url>", NATS_HELP);
  withCredentialFlags(command).action(join);
}

async function join(path: string, flags: JoinFlags): Promise<void> {
  const { model } = await loadModel(path, flags.export);
  const { workers, name } = flags;
  const node = await (await loadCluster()).join(model, { nats: natsOptions(flags), workers, name, log: notify });
  onInterrupt(() => void node.close());
  const error = await node.closed;
  if (error !== undefined) throw error;
}
