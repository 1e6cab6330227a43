import { expect, test } from "vitest";
import { workspace } from "./harness.ts";

test("a sound model passes, under rollbacks", async () => {
  const { same, now, outputs, runs } = await workspace().json("check shop --until 400");
  expect({ same, now }).toEqual({ same: true, now: 400 });
  expect(runs.map(({ stats }) => stats.committed)).toEqual([outputs, outputs, outputs]);
  expect(runs[1].stats.rolledBack + runs[2].stats.rolledBack).toBeGreaterThan(0);
});

test.each([
  ["check shop --param stopAt=5", 0, /Up to time 5\.\d+ every handler was pure/],
  ["check faults --export impure --until 800", 1, /Divergence: .*state.total.*at time 777/],
  ["check faults --export stateByThread --until 9", 1, /cell\[2\].total is 1 on 1 thread and 2 on \d+ threads/],
  [
    "check faults --export outputByThread --until 9",
    1,
    /outputs\[16\].row.main is true on 1 thread and false .* to 5\./s,
  ],
])("%s ends with %i", async (line, exitCode, message) => {
  const { code, stdout, stderr } = await workspace().tidewarp(line);
  expect(stdout + stderr).toMatch(message);
  expect(code).toBe(exitCode);
});

test("a reader that has gone does not change the verdict", async () => {
  const { child, ended } = workspace().begin("check shop --until 5");
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
});
