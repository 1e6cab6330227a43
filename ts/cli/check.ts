import { availableCores } from "#platform";
import type { Command } from "commander";
import type { StartOptions } from "../engine/options.ts";
import { show } from "../model/errors.ts";
import { limits } from "../model/limits.ts";
import { ExitCode, refuse } from "./failure.ts";
import { figures, formatTable } from "./figures.ts";
import { modelCommand, type ModelFlags, withSeedFlag, withTuningFlags } from "./flags.ts";
import { onInterrupt } from "./interrupt.ts";
import { toJson } from "./json.ts";
import { launch } from "./launch.ts";
import { type Contender, runInLockstep, type Verdict } from "./lockstep.ts";
import { loadModel } from "./model-file.ts";
import { readParams } from "./params.ts";
import { ProgressBar } from "./progress-bar.ts";
import { injectTraces, readTraces, type TraceFlags, withTraceFlags } from "./trace/traces.ts";

interface CheckFlags extends ModelFlags, TraceFlags {
  seed?: number | string;
}

export function addCheck(program: Command): void {
  const command = modelCommand(program, "check", "check that the handlers are pure, and that threads change nothing");
  withTraceFlags(withTuningFlags(withSeedFlag(command))).action(check);
}

/** The second placement sends most events to another thread, which provokes rollbacks. */
function setups({ workers: given, cancellation }: CheckFlags): [label: string, options: StartOptions][] {
  const workers = typeof given === "number" ? given : Math.min(Math.max(availableCores(), 2), limits.threads);
  if (workers < 2) refuse("check compares one thread with several, so --workers must be at least 2");
  const [first, second] = [cancellation ?? "aggressive", cancellation ?? "lazy"] as const;
  return [
    ["1 thread", { workers: 1 }],
    [`${workers} threads (${first}, in blocks)`, { workers, cancellation: first }],
    [
      `${workers} threads (${second}, interleaved)`,
      { workers, cancellation: second, placement: ({ id }) => id % workers },
    ],
  ];
}

async function check(path: string, flags: CheckFlags): Promise<void> {
  const { seed, until = Infinity } = flags;
  const { model } = await loadModel(path, flags.export);
  if (model.url === undefined)
    refuse("Threads cannot import this model. Give defineModel the option url: import.meta.url");
  const [params, traces] = [await readParams(model.params, flags), await readTraces(flags)];
  const contenders: Contender[] = [];
  const bar = new ProgressBar();
  try {
    for (const [label, options] of setups(flags)) {
      const outputs: Contender["outputs"] = [];
      const onOutput: StartOptions["onOutput"] = (row, time, process) => outputs.push({ time, process, row });
      const simulation = await launch(model, flags, { ...options, seed, params, checkPurity: true, onOutput });
      contenders.push({ label, simulation, outputs });
      injectTraces(simulation, model, traces, flags);
    }
    let interrupted = false;
    onInterrupt(() => (interrupted = true));
    const verdict = await runInLockstep(model, contenders, until, (now) => {
      bar.update(until < Infinity ? now / until : undefined, `time ${figures.compact(now)}`);
      return !interrupted;
    }).finally(() => bar.clear());
    if (verdict.disagreement) process.exitCode = ExitCode.failed;
    printVerdict(contenders, verdict, flags.json);
  } finally {
    await Promise.all(contenders.map(({ simulation }) => simulation.close()));
  }
}

function printVerdict(contenders: Contender[], { pauses, outputCount, disagreement }: Verdict, json?: boolean): void {
  const [{ now }] = pauses;
  const runs = pauses.map(({ stats }, index) => ({ label: contenders[index].label, stats }));
  if (json)
    return console.log(toJson({ same: !disagreement, now, outputs: outputCount, difference: disagreement, runs }, 2));
  const { count, rounded } = figures;
  const rows = runs.map(({ label, stats }) => [label, count(stats.committed), count(stats.rolledBack)]);
  console.log(`${formatTable([["run", "events", "rolled back"], ...rows])}\n`);
  if (disagreement === undefined) {
    console.log(
      `Up to time ${rounded(now)} every handler was pure, and all states and ${count(outputCount)} outputs are the same.`,
    );
    return;
  }
  const { path, left, right, label, after, by } = disagreement;
  console.log(`First difference: ${path} is ${show(left)} on 1 thread and ${show(right)} on ${label}.`);
  console.log(
    `It arose at a time from ${rounded(after)} to ${rounded(by)}. Each thread has its own copy of a module's variables: look for one that handlers or init read.`,
  );
}
