import { type Command, InvalidArgumentError, Option } from "commander";
import { decodeCheckpoint } from "../engine/checkpoint.ts";
import type { Result } from "../engine/result.ts";
import { show } from "../model/errors.ts";
import type { Seed } from "../replicate/options.ts";
import type { Replication } from "../replicate/replicate.ts";
import { type Estimate, summarize, type Summary } from "../replicate/summarize.ts";
import { readCheckpoint, refuseEarlierEnd } from "./checkpoint-file.ts";
import { type ClusterFlags, withClusterFlags } from "./cluster-flags.ts";
import { notify, refuse } from "./failure.ts";
import { figures, formatTable } from "./figures.ts";
import { checkDestinations } from "./files.ts";
import { aNumber, aSeed, collect, modelCommand, type ModelFlags } from "./flags.ts";
import { onInterrupt } from "./interrupt.ts";
import { toJson } from "./json.ts";
import { launchReplications } from "./launch.ts";
import { loadModel, type ModelFile } from "./model-file.ts";
import { readParams } from "./params.ts";
import { ProgressBar } from "./progress-bar.ts";
import { RowFile, rowOf } from "./rows/row-file.ts";
import { readScenarios, type ScenarioFlags } from "./scenarios.ts";

interface ReplicateFlags extends ModelFlags, ScenarioFlags, ClusterFlags {
  seeds: number | Seed[];
  measure?: string[];
  baseline?: string;
  confidence: number;
  resume?: string;
  out?: string;
}

export function addReplicate(program: Command): void {
  const description = "run many seeds and scenarios side by side, for means with error bars";
  const command = modelCommand(program, "replicate", description)
    .option("--seeds <count or list>", "such as 30, or 7,8,9", aSeedList, 10)
    .option("--vary <name=a,b,c>", "a scenario for each value of a parameter; may be repeated", collect)
    .option("--scenarios <file>", "a JSON file of parameters by scenario")
    .option(
      "--measure <kind.field>",
      "the sum of a field over a kind; may be repeated (default: the export `measure`)",
      collect,
    )
    .option("--baseline <scenario>", "what the others are compared with (default: the first)")
    .addOption(new Option("--confidence <level>", "of the intervals").argParser(aLevel).default(0.95))
    .option("--resume <file>", "start every run from a checkpoint")
    .option("--out <file>", "write a row for each run to a .csv or .ndjson file");
  withClusterFlags(command).action(runReplications);
}

async function runReplications(path: string, flags: ReplicateFlags): Promise<void> {
  const { seeds, until, confidence, out } = flags;
  const inputs = {
    "the model": path,
    "--params": flags.params,
    "--scenarios": flags.scenarios,
    "--resume": flags.resume,
  };
  checkDestinations({ "--out": out }, inputs);
  const rows = out === undefined ? undefined : new RowFile(out, ["scenario", "seed"]);
  const file = await loadModel(path, flags.export);
  const measure = chooseMeasure(file, flags.measure);
  const scenarios = await readScenarios(file, flags);
  const ended = new Map(Object.keys(scenarios ?? { base: {} }).map((name) => [name, [] as Replication[]]));
  const names = [...ended.keys()];
  const { baseline = names[0] } = flags;
  if (flags.baseline !== undefined && !ended.has(baseline))
    refuse(`--baseline must be one of ${names.map(show).join(", ")}, not ${show(baseline)}`);
  const [params, from] = [await readParams(file.model.params, flags), await readCheckpoint(flags)];
  if (from !== undefined) refuseEarlierEnd(until, decodeCheckpoint(from).position.now);
  const bar = new ProgressBar();
  const aborter = new AbortController();
  onInterrupt(() => aborter.abort());
  const runs = await launchReplications(file.model, flags, {
    ...{ seeds, scenarios, until, params, from, signal: aborter.signal },
    async measure(result, run) {
      const replication = { ...run, value: await measure(result) };
      // A value that is no number fails now, and not after the last run.
      summarize([replication]);
      ended.get(run.scenario)!.push(replication);
      return replication.value;
    },
    onProgress: ({ done, total }) => bar.update(done / total, `${figures.count(done)} of ${figures.count(total)} runs`),
  })
    .finally(() => bar.clear())
    .catch((error: unknown) => {
      if (!aborter.signal.aborted) throw error;
      notify("Interrupted: these figures cover only the runs that had ended");
      return [...ended.values()].flat();
    });
  for (const { scenario, seed, value } of runs) await rows?.add(rowOf({ scenario, seed }, value));
  await rows?.close();
  // A baseline that an interruption left without a run has nothing to be compared with.
  const summary =
    ended.get(baseline)!.length === 0
      ? summarize(runs, { confidence }).map((row) => ({ ...row, difference: undefined }))
      : summarize(runs, { confidence, baseline });
  console.log(flags.json ? toJson({ confidence, summary, runs }, 2) : formatSummary(summary, confidence));
}

function chooseMeasure({ model, measure }: ModelFile, names: string[] | undefined): (result: Result) => unknown {
  if (names === undefined)
    return (
      measure ??
      refuse("Say what to measure: give --measure kind.field, or export a function measure(result) beside the model")
    );
  const columns = names.map((name) => {
    const kind = model.kinds.find((kind) => name.startsWith(`${kind.name}.`));
    if (kind === undefined)
      refuse(`--measure takes kind.field, not ${show(name)}. Kinds: ${model.kinds.map(({ name }) => name).join(", ")}`);
    const field = name.slice(kind.name.length + 1);
    // What a state that is an object holds is known only after a run.
    if (kind.fields !== undefined && !Object.hasOwn(kind.fields, field))
      refuse(`--measure: ${kind.name} has no field ${show(field)}. Fields: ${Object.keys(kind.fields).join(", ")}`);
    return { name, kind: kind.name, field };
  });
  const sum = (values: ArrayLike<number>): number =>
    Float64Array.from(values).reduce((total, value) => total + value, 0);
  return (result) =>
    Object.fromEntries(columns.map(({ name, kind, field }) => [name, sum(result.column(kind, field))]));
}

function formatSummary(summary: Summary[], confidence: number): string {
  const { rounded } = figures;
  const cells = (estimate: Estimate | undefined): string[] =>
    estimate === undefined
      ? []
      : [rounded(estimate.mean), estimate.count > 1 ? `${rounded(estimate.low)} to ${rounded(estimate.high)}` : ""];
  const interval = `${rounded(100 * confidence)}% interval`;
  const compared = summary.some(({ difference }) => difference !== undefined) ? ["difference", interval] : [];
  return formatTable([
    ["scenario", "metric", "runs", "mean", interval, ...compared],
    ...summary.map((row) => [row.scenario, row.metric, String(row.count), ...cells(row), ...cells(row.difference)]),
  ]);
}

function aSeedList(text: string): number | Seed[] {
  return text.includes(",")
    ? text.split(",").flatMap((seed) => (seed.trim() === "" ? [] : [aSeed(seed.trim())]))
    : aNumber(text);
}

function aLevel(text: string): number {
  if (Number(text) > 0 && Number(text) < 1) return Number(text);
  throw new InvalidArgumentError("It must lie between 0 and 1, such as 0.95.");
}
