import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { drawParams, kinds, scramble } from "./models/scramble.js";
import { dealt, everyMode, expectSequentialResult } from "./modes.ts";

test("a model with every feature and every way of saving gives the sequential result in every mode", async () => {
  const run = await expectSequentialResult(scramble, { until: 60, seed: "all" }, everyMode);
  expect(run.committed).toBeGreaterThan(2000);
  expect(run.rolledBack).toBeGreaterThan(0);
  expect(run.antiMessages).toBeGreaterThan(0);
  expect(run.lazyMatched).toBeGreaterThan(0);
});

test.each(kinds)("%s states survive rollback", async (kind) => {
  const params = { counts: { [kind]: 12 }, ballast: 2000 };
  const run = await expectSequentialResult(scramble, { until: 80, params }, [{ workers: 2, placement: dealt }]);
  expect(run.rolledBack).toBeGreaterThan(0);
});

test("seeded random models give the sequential result on 1, 2 and 5 threads", async () => {
  const endings = new Set();
  let rolledBack = 0;
  for (let seed = 0; seed < Number(process.env.SEEDS ?? 16); seed++) {
    const random = seedrandom(`model ${seed}`);
    const cancellation = random() < 0.5 ? "lazy" : "aggressive";
    const checkPurity = seed % 8 === 0 || "sample";
    const modes = [1, 2, 5].map((workers) => ({
      workers,
      cancellation,
      checkPurity,
      placement: random() < 0.5 ? dealt : undefined,
    }));
    const run = await expectSequentialResult(scramble, { until: 25, seed, params: drawParams(random) }, modes);
    endings.add(run.error?.code ?? run.reason);
    rolledBack += run.rolledBack;
  }
  expect(rolledBack).toBeGreaterThan(0);
  expect([...endings].sort()).toEqual(["HandlerFailed", "stopped", "until"]);
});

test("the general code gives what generated code gives", async () => {
  const script = fileURLToPath(new URL("scripts/scrambled.js", import.meta.url));
  const [withEval, without] = [[], ["--disallow-code-generation-from-strings"]].map((flags) =>
    JSON.parse(execFileSync(process.execPath, [...flags, script], { encoding: "utf8", maxBuffer: 2 ** 28 })),
  );
  const { states } = withEval.runs[0];
  const runs = [false, true].map((rolledBack) => ({ states, rolledBack }));
  expect(withEval).toEqual({ generates: true, runs });
  expect(without).toEqual({ generates: false, runs });
});
