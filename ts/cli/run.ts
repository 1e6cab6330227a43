import { type Command, Option } from "commander";
import type { Pause, Progress } from "../engine/result.ts";
import type { Simulation } from "../engine/simulation.ts";
import { advance } from "./advance.ts";
import { type CheckpointFlags, noteOf, readCheckpoint, resumeRows, saveCheckpoint } from "./checkpoint-file.ts";
import { refuse } from "./failure.ts";
import { checkDestinations } from "./files.ts";
import { aDuration, aSeed, modelCommand, type ModelFlags } from "./flags.ts";
import { launch } from "./launch.ts";
import { loadModel } from "./model-file.ts";
import { readParams } from "./params.ts";
import { ProgressBar } from "./progress-bar.ts";
import { RowFile, rowOf } from "./rows/row-file.ts";
import { printSummary } from "./summary.ts";

export interface RunFlags extends ModelFlags, CheckpointFlags {
  seed?: number | string;
  out?: string;
  every?: number;
}

const DEFAULT_EVERY_MILLISECONDS = 60_000;

export function addRun(program: Command): Command {
  return modelCommand(program, "run", "run a model")
    .option("--seed <seed>", "a number or a word (default: 0)", aSeed)
    .option("--out <file>", "write the outputs to a .csv or .ndjson file")
    .option("--checkpoint <file>", "save the run at intervals, at its end and on Ctrl-C")
    .addOption(
      new Option("--every <duration>", "the wall time between checkpoints (default: 60s)").argParser(aDuration),
    )
    .option("--resume <file>", "go on from a checkpoint")
    .action(run);
}

async function run(path: string, flags: RunFlags): Promise<void> {
  const { seed, out, checkpoint } = flags;
  if (flags.every !== undefined && checkpoint === undefined) refuse("--every needs --checkpoint");
  const inputs = { "the model": path, "--params": flags.params };
  checkDestinations({ "--out": out, "--checkpoint": checkpoint }, inputs);
  checkDestinations({ "--out": out }, { "--resume": flags.resume });
  const rows = out === undefined ? undefined : new RowFile(out, ["time", "process"]);
  const { model, measure } = await loadModel(path, flags.export);
  const bar = new ProgressBar();
  const simulation = await launch(model, flags, {
    seed,
    params: await readParams(model.params, flags),
    from: await readCheckpoint(flags),
    onOutput: rows && ((output, time, process) => rows.add(rowOf({ time, process }, output))),
    onProgress: (progress: Progress) => bar.showRun(progress),
  });
  try {
    const pause = await runToEnd(simulation, rows, flags).finally(() => bar.clear());
    const result =
      measure && pause.reason !== "paused" ? { ...(await simulation.runUntil(pause.now)), ...pause } : undefined;
    printSummary(pause, { rows: rows?.rowCount, measure: result && measure?.(result) }, flags.json);
  } finally {
    await simulation.close();
  }
}

async function runToEnd(simulation: Simulation, rows: RowFile | undefined, flags: RunFlags): Promise<Pause> {
  const { checkpoint, until = noteOf(simulation).until, every = DEFAULT_EVERY_MILLISECONDS } = flags;
  if (until !== undefined && until < simulation.now)
    refuse(`--until ${until} is before the checkpoint's time, ${simulation.now}`);
  await resumeRows(simulation, rows, flags);
  const save = (): Promise<void> => saveCheckpoint(checkpoint!, simulation, rows, { until });
  try {
    return await advance(simulation, until, checkpoint === undefined ? undefined : { everyMilliseconds: every, save });
  } finally {
    await rows?.close();
  }
}
