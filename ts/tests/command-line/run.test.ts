import { existsSync } from "node:fs";
import Papa from "papaparse";
import { simulate } from "tidewarp";
import { phold, pholdTotals, workloads } from "tidewarp/phold";
import { expect, test } from "vitest";
import { workspace } from "./harness.ts";
import shop, { measure } from "./shop.js";

test("run gives the library's result, and its outputs as CSV or NDJSON", async () => {
  const { json, read, write } = workspace();
  const rows = [];
  const params = { tills: 5, mean: 0.5, label: "007", weights: new Uint8Array([3]) };
  const onOutput = (row, time, process) => rows.push({ time, process, ...row });
  const expected = await simulate(shop, { until: 400, seed: 42, params, onOutput });
  write("params.json", `\ufeff{ "tills": 99, "mean": 0.5, "weights": [3] }`);
  const line = "run shop --until 400 --seed 42 --params params.json --param tills=5 --param label=007";
  const [summary] = await Promise.all([json(`${line} --workers 2 --out a.ndjson`), json(`${line} --out a.csv`)]);
  expect(summary).toMatchObject({ reason: "until", now: 400, rows: rows.length, measure: measure(expected) });
  expect(summary.stats).toMatchObject({ committed: expected.stats.committed, workers: 2 });
  expect(read("a.ndjson")).toBe(rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  expect(read("a.csv")).toBe(`${Papa.unparse(rows, { newline: "\n" })}\n`);
});

test("the only model of a TypeScript file runs on threads, with a summary for people", async () => {
  const { code, stdout, stderr } = await workspace().tidewarp("run typed --workers 2");
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout).toMatch(/virtual time +4 \(no event is left\)\nevents +12 in .*threads +2\n/s);
});

test("a model's fault is exit code 1, names the line, and keeps the rows before it", async () => {
  const { tidewarp, read } = workspace();
  const { code, stderr } = await tidewarp("run faults --export throwing --out rows.csv");
  expect(code).toBe(1);
  expect(stderr).toMatch(/^tidewarp: HandlerFailed: out of stock .* at time 3\)\n +at .*faults\.js:\d+/);
  expect(read("rows.csv").split("\n")).toHaveLength(10);
});

test("a fault shows only the user's lines, also in a CommonJS project with TypeScript", async () => {
  const { tidewarp, write, makeProject } = workspace();
  makeProject();
  write(
    "model.ts",
    `import { defineModel } from "tidewarp";
    export default defineModel({ events: {} }).process("cell", { count: 1, init: () => BigInt(0.5), on: {} });`,
  );
  const { stderr } = await tidewarp("run model.ts");
  expect(stderr).toMatch(/^tidewarp: HandlerFailed: .*\n( +at .*model\.ts:.*\n)+$/);
});

test.each([
  ["run missing.ts", /no file missing.ts/],
  ["run faults", /several models \(impure, .*--export/],
  ["run shop --until soon", /--until.*must be a number/],
  ["run shop --memory-limit 1500000KBB", /--memory-limit.*must be a size/],
  ["run shop --param til=3 --out kept.csv", /til.*tills/],
  ["run shop --events kept.csv --out ./kept.csv", /same file/],
  ["run shop --out rows.xlsx", /must end in .csv or .ndjson/],
  ["run shop --report nowhere/report.html", /cannot be written/],
  ["run shop --resume kept.csv", /not a Tidewarp checkpoint/],
  ["run shop --checkpoint kept.csv --out rows.csv", /exists. Go on from it with --resume/],
])("%s is exit code 2, and touches no file", async (line, message) => {
  const { tidewarp, write, read, path } = workspace();
  write("kept.csv", "time\n");
  expect(await tidewarp(line)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect([read("kept.csv"), existsSync(path("rows.csv"))]).toEqual(["time\n", false]);
});

test("phold does the library's work, to a virtual time or for a wall time", async () => {
  const { json } = workspace();
  const expected = await simulate(phold, { until: 50, params: { ...workloads.tight, events: 2 } });
  const { events, digest } = pholdTotals(expected.column("cell", "count"), expected.column("cell", "digest"));
  const summary = await json("phold --workload tight --param events=2 --until 50");
  expect(summary).toMatchObject({ digest, stats: { committed: events } });
  expect((await json("phold --for 50ms")).reason).toBe("until");
});
