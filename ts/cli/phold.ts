import { availableCores } from "#platform";
import { type Command, Option } from "commander";
import { limits } from "../model/limits.ts";
import { phold, pholdObjects, pholdTotals, workloads } from "../phold/index.ts";
import { aDuration, aNumber, type EngineFlags, type ParamFlags, withCommonFlags, withTuningFlags } from "./flags.ts";
import { onInterrupt } from "./interrupt.ts";
import { launch } from "./launch.ts";
import { readParams } from "./params.ts";
import { ProgressBar } from "./progress-bar.ts";
import { printSummary } from "./summary.ts";

interface PholdFlags extends EngineFlags, ParamFlags {
  workload: keyof typeof workloads;
  objects?: boolean;
  until?: number;
  for: number;
  json?: boolean;
}

export function addPhold(program: Command): void {
  const command = program
    .command("phold")
    .description("run the PHOLD benchmark on all cores")
    .addOption(new Option("--workload <name>", "its parameters").choices(Object.keys(workloads)).default("classic"))
    .option("--objects", "keep the state in ordinary objects, not in fields")
    .addOption(new Option("--for <duration>", "run for this wall time").argParser(aDuration).default(5000, "5s"))
    .addOption(new Option("--until <time>", "run to this virtual time instead").argParser(aNumber).conflicts("for"));
  withTuningFlags(withCommonFlags(command)).action(runPhold);
}

async function runPhold(flags: PholdFlags): Promise<void> {
  const { workload, until, workers = Math.min(availableCores(), limits.threads) } = flags;
  const params = { ...workloads[workload], ...(await readParams({ ...workloads[workload] }, flags)) };
  const bar = new ProgressBar();
  let timeIsUp = false;
  const simulation = await launch(
    flags.objects ? pholdObjects : phold,
    { ...flags, workers },
    {
      params,
      onProgress(progress) {
        const fraction = (1000 * progress.seconds) / flags.for;
        bar.showRun(progress, until === undefined ? fraction : undefined);
      },
    },
  );
  onInterrupt(() => simulation.pause());
  const timer = until === undefined ? setTimeout(() => ((timeIsUp = true), simulation.pause()), flags.for) : undefined;
  try {
    const result = await simulation.runUntil(until).finally(() => bar.clear());
    const { digest } = pholdTotals(result.column("cell", "count"), result.column("cell", "digest"));
    const reason = timeIsUp ? "until" : result.reason;
    printSummary({ ...result, reason }, { workload, processes: params.processes, digest }, flags.json);
  } finally {
    clearTimeout(timer);
    await simulation.close();
  }
}
