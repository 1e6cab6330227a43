// npm run bench -- [SUITE ...] [--only TITLE] [--who CONTESTANT] [--rounds 3] [--scale 1]
// A suite is a file in `suites/`, or "all"; the default is "phold". TITLE and CONTESTANT are regular expressions.
import { fork } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parse } from "node:path";
import { parseArgs } from "node:util";
import { Bench } from "tinybench";
import type { Group, Measurement } from "./harness.ts";

type Sample = Measurement & { peakBytes: number };

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", default: "" },
    who: { type: "string", default: "" },
    rounds: { type: "string", default: "3" },
    scale: { type: "string", default: "1" },
  },
});

function runOnce(suite: string, title: string, name: string): Promise<Sample> {
  return new Promise((resolve, reject) => {
    let sample: Sample | undefined;
    fork(new URL("contestant.ts", import.meta.url), [suite, title, name, flags.scale])
      .on("message", (message) => (sample = message as Sample))
      .on("close", () => (sample ? resolve(sample) : reject(new Error(`${title}, ${name} failed`))));
  });
}

async function runGroup(suite: string, { title, contestants }: Group): Promise<void> {
  const bench = new Bench({
    iterations: Number(flags.rounds),
    time: 0,
    warmup: false,
    throws: true,
    concurrency: "bench",
  });
  const samples = new Map<string, Sample[]>();
  // All tasks start together and queue here, which makes the contestants alternate.
  let turn: Promise<Sample> | undefined;
  for (const name of Object.keys(contestants).filter((each) => each.match(flags.who))) {
    samples.set(name, []);
    const task = async (): Promise<{ overriddenDuration: number }> => {
      const sample = await (turn = Promise.resolve(turn).then(() => runOnce(suite, title, name)));
      samples.get(name)!.push(sample);
      return { overriddenDuration: (1000 * sample.seconds) / sample.count };
    };
    bench.add(name, task, { async: true });
  }
  let baseline: number | undefined;
  const rows = (await bench.run()).map(({ name, result }) => {
    if (result.state !== "completed") throw new Error(`${title}, ${name} is ${result.state}`);
    const { p50, min, max } = result.throughput;
    const { digest = "", note = "" } = samples.get(name)!.at(-1)!;
    const wholeCalls = samples.get(name)!.map(({ count, seconds, callSeconds = seconds }) => count / callSeconds);
    const row = {
      "a second": figure(p50),
      range: `${figure(min)} to ${figure(max)}`,
      ratio: Number((p50 / (baseline ??= p50)).toPrecision(3)),
      "whole call": figure(wholeCalls.sort((a, b) => a - b)[wholeCalls.length >> 1]),
      "peak MB": Math.round(Math.max(...samples.get(name)!.map(({ peakBytes }) => peakBytes)) / 1e6),
      digest,
      note,
    };
    return [name, row] as const;
  });
  if (rows.length === 0) return;
  console.log(`\n${title}`);
  console.table(Object.fromEntries(rows));
  const digests = new Set([...samples.values()].flat().flatMap(({ digest }) => digest ?? []));
  if (digests.size > 1) throw new Error(`The digests of ${title} differ: ${[...digests].join(", ")}`);
}

function figure(value: number): string {
  return value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

const folder = new URL("suites/", import.meta.url);
const known = readdirSync(folder).flatMap((file) => (file.endsWith(".ts") ? parse(file).name : []));
const wanted = positionals.includes("all") ? known : positionals.length > 0 ? positionals : ["phold"];
const unknown = wanted.find((name) => !known.includes(name));
if (unknown !== undefined) throw new Error(`There is no suite ${unknown}. Suites: ${known.join(", ")}`);
console.log(
  `Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}; medians of ${flags.rounds}`,
);
for (const name of wanted) {
  const suite = new URL(`${name}.ts`, folder).href;
  for (const group of (await import(suite)).default as Group[])
    if (group.title.match(flags.only)) await runGroup(suite, group);
}
