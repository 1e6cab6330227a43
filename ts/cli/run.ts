import type { Command } from "commander";
import type { Pause } from "../engine/result.ts";
import type { Simulation } from "../engine/simulation.ts";
import { advance } from "./advance.ts";
import {
  type CheckpointFlags,
  noteOf,
  readCheckpoint,
  refuseEarlierEnd,
  refuseForkInPlace,
  resumeRows,
  saveCheckpoint,
} from "./checkpoint-file.ts";
import { type ClusterFlags, withClusterFlags } from "./cluster-flags.ts";
import { refuse } from "./failure.ts";
import { checkDestinations } from "./files.ts";
import { aDuration, modelCommand, type ModelFlags, withSeedFlag, withTuningFlags } from "./flags.ts";
import { launch } from "./launch.ts";
import { loadModel } from "./model-file.ts";
import { readParams } from "./params.ts";
import { ProgressBar } from "./progress-bar.ts";
import { Report } from "./report/report.ts";
import { RowFile, rowOf } from "./rows/row-file.ts";
import { printSummary } from "./summary.ts";
import { injectTraces, readTraces, type TraceFlags, type TraceRecord, withTraceFlags } from "./trace/traces.ts";

interface RunFlags extends ModelFlags, CheckpointFlags, TraceFlags, ClusterFlags {
  seed?: number | string;
  out?: string;
  every?: number;
  report?: string;
}

const DEFAULT_EVERY_MILLISECONDS = 60_000;

export function addRun(program: Command): void {
  const command = withTraceFlags(withTuningFlags(withSeedFlag(modelCommand(program, "run", "run a model"))))
    .option("--out <file>", "write the outputs to a .csv or .ndjson file")
    .option("--checkpoint <file>", "save the run at intervals, at its end and on Ctrl-C")
    .option("--every <duration>", "the wall time between checkpoints (default: 60s)", aDuration)
    .option("--resume <file>", "go on from a checkpoint")
    .option("--report <file>", "write an HTML page of plots and advice");
  withClusterFlags(command).action(run);
}

async function run(path: string, flags: RunFlags): Promise<void> {
  checkFlags(path, flags);
  const rows = flags.out === undefined ? undefined : new RowFile(flags.out, ["time", "process"]);
  const report = flags.report === undefined ? undefined : new Report(flags.report, path, flags);
  const { model, measure } = await loadModel(path, flags.export);
  const traces = await readTraces(flags);
  const [params, from] = [await readParams(model.params, flags), await readCheckpoint(flags)];
  refuseForkInPlace(from, flags, params);
  const bar = new ProgressBar();
  const simulation = await launch(model, flags, {
    seed: flags.seed,
    params,
    from,
    profile: report !== undefined,
    onOutput: rows && ((output, time, process) => rows.add(rowOf({ time, process }, output))),
    onProgress(progress) {
      bar.showRun(progress);
      report?.observe(progress);
      rows?.flush();
    },
  });
  try {
    const startTime = simulation.now;
    const injected = injectTraces(simulation, model, traces, flags, noteOf(simulation).traces);
    const pause = await runToEnd(simulation, rows, injected, flags).finally(() => bar.clear());
    // Only a report or a measure pays for the copy of every state.
    const result = (report || measure) && { ...(await simulation.runUntil(pause.now)), ...pause };
    await report?.write(simulation, startTime, result!);
    const measured = pause.reason === "paused" ? undefined : await measure?.(result!);
    printSummary(pause, { resumedAt: from && startTime, rows: rows?.rowCount, measure: measured }, flags.json);
  } finally {
    await simulation.close();
  }
}

function checkFlags(path: string, { out, checkpoint, report, every, params, resume, events = [] }: RunFlags): void {
  if (every !== undefined && checkpoint === undefined) refuse("--every needs --checkpoint");
  if (report !== undefined && !/\.html?$/i.test(report)) refuse(`--report must end in .html, not ${report}`);
  const traces = Object.fromEntries(events.map((trace) => [`--events ${trace}`, trace]));
  const written = { "--out": out, "--report": report };
  checkDestinations({ ...written, "--checkpoint": checkpoint }, { "the model": path, "--params": params, ...traces });
  checkDestinations(written, { "--resume": resume });
}

async function runToEnd(
  simulation: Simulation,
  rows: RowFile | undefined,
  traces: TraceRecord,
  flags: RunFlags,
): Promise<Pause> {
  const { checkpoint, until = noteOf(simulation).until, every = DEFAULT_EVERY_MILLISECONDS } = flags;
  refuseEarlierEnd(until, simulation.now);
  await resumeRows(simulation, rows, flags);
  const save = (): Promise<void> => saveCheckpoint(checkpoint!, simulation, rows, { until, traces });
  try {
    return await advance(simulation, until, checkpoint === undefined ? undefined : { everyMilliseconds: every, save });
  } finally {
    await rows?.close();
  }
}
