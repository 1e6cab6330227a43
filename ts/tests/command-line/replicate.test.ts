import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { replicate, summarize } from "tidewarp";
import { expect, test } from "vitest";
import { models, waitFor, workspace } from "./harness.ts";
import shop, { measure } from "./shop.js";

test("replicate gives the library's runs and summary, and a row for each run", async () => {
  const { json, read, write } = workspace();
  write("sizes.json", '{ "small": { "tills": 2 }, "=large": { "tills": 9 } }');
  const scenarios = {
    "small mean=1": { tills: 2, mean: 1 },
    "small mean=2": { tills: 2, mean: 2 },
    "=large mean=1": { tills: 9, mean: 1 },
    "=large mean=2": { tills: 9, mean: 2 },
  };
  const runs = await replicate(shop, { seeds: 3, scenarios, until: 20, measure });
  const printed = await json(
    "replicate shop --until 20 --seeds 3 --scenarios sizes.json --vary mean=1,2 --workers 2 --confidence 0.9 --out runs.csv",
  );
  expect(printed).toEqual({ confidence: 0.9, runs, summary: summarize(runs, { confidence: 0.9 }) });
  const lines = read("runs.csv").trimEnd().split("\n");
  expect([lines[0], lines[12]]).toEqual([
    "scenario,seed,served,takings",
    `"'=large mean=2",3,${runs[11].value.served},0`,
  ]);
});

test("--measure sums a field, and the table shows differences from the baseline", async () => {
  const { stdout } = await workspace().tidewarp(
    "replicate cases --export star --until 1 --seeds 4,5 --measure node.count",
  );
  expect(stdout).toMatch(
    /^scenario +metric +runs +mean +95% interval\nbase +node.count +2 +[\d.]+ +-?[\d.]+ to [\d.]+\n$/,
  );
  const compared = await workspace().tidewarp("replicate shop --until 9 --vary mean=1,9 --baseline mean=9");
  expect(compared.stdout).toMatch(/difference.*\nmean=1 +served +10 +\S+ +\S+ to \S+ +\d\S* +\d\S* to \S+\n/);
});

test("the table does not round its confidence level to 100%", async () => {
  const { stdout } = await workspace().tidewarp("replicate shop --until 1 --confidence 0.9999");
  expect(stdout).toContain(" 99.99% interval");
});

test("after Ctrl-C the figures cover the runs that had ended, and no other scenario becomes the baseline", async () => {
  const { begin, path, read, write } = workspace();
  write(
    "counted.mjs",
    `import { appendFileSync } from "node:fs";
    export { default } from "${pathToFileURL(models.shop)}";
    export const measure = (result) => (appendFileSync("ended", "."), result.now);`,
  );
  const { child, ended } = begin("replicate counted.mjs --vary stopAt=Infinity,1,2 --seeds 1 --workers 2 --json");
  await waitFor(child, () => existsSync(path("ended")) && read("ended") === "..");
  child.kill("SIGINT");
  const { code, stdout, stderr } = await ended;
  expect([code, stderr]).toEqual([130, expect.stringContaining("only the runs that had ended")]);
  expect(JSON.parse(stdout).summary.map(({ scenario, difference }) => [scenario, difference])).toEqual([
    ["stopAt=1", undefined],
    ["stopAt=2", undefined],
  ]);
});

test("an end before the checkpoint's time is refused, as it is by run", async () => {
  const { json, tidewarp } = workspace();
  await json("run shop --until 20 --checkpoint run.ck");
  expect(await tidewarp("replicate shop --resume run.ck --until 5")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("before the checkpoint's time, 20"),
  });
});

test.each([
  ["replicate cases --export star", /Say what to measure/],
  ["replicate typed --measure clock.tick", /clock has no field "tick". Fields: ticks/],
  ["replicate shop --vary mean=1,2 --baseline mean=3", /one of "mean=1", "mean=2"/],
  ["replicate shop --until 1 --vary mean=1,2 --vary mean=3", /--vary names mean twice/],
])("%s is refused before any run", async (line, message) => {
  expect(await workspace().tidewarp(line)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});
