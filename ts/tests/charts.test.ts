import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { start } from "tidewarp";
import { simulateSequentially } from "tidewarp/testing";
import { expect, test } from "vitest";
import { charts } from "./models/charts.js";
import { dealt, expectSequentialResult } from "./modes.ts";

test("charts as processes survive rollback and threads", async () => {
  const run = await expectSequentialResult(charts, { until: 120 }, [
    { workers: 1, checkPurity: true },
    { workers: 2, cancellation: "aggressive", placement: dealt },
    { workers: 5, cancellation: "lazy", placement: dealt },
  ]);
  expect(run.error).toBeUndefined();
  expect(run.outputs.length).toBeGreaterThan(50);
  expect(run.rolledBack).toBeGreaterThan(0);
});

test("charts as processes resume from a checkpoint on another number of threads", async () => {
  const first = await start(charts, { workers: 2, placement: dealt });
  await first.runUntil(50);
  const from = await first.checkpoint();
  await first.close();
  const second = await start(charts, { from, workers: 1 });
  const resumed = await second.runUntil(100);
  await second.close();
  expect(resumed.states("peer")).toEqual(simulateSequentially(charts, { until: 100 }).states("peer"));
});

/** The files that end up in a page that runs `contents`. */
async function bundled(contents) {
  const stdin = { contents, resolveDir: fileURLToPath(new URL(".", import.meta.url)) };
  const { metafile } = await build({ stdin, bundle: true, format: "esm", write: false, metafile: true });
  const inputs = Object.entries(Object.values(metafile.outputs)[0].inputs);
  return inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([path]) => path);
}

test("the Simulator bundles without the kernel, threads or XState", async () => {
  const files = await bundled(`export { Simulator } from "tidewarp/testing";`);
  expect(files).toContainEqual(expect.stringMatching(/stepper/));
  expect(files.filter((path) => /kernel|\/engine\/|\/platform\/|xstate/.test(path))).toEqual([]);
});

test("XState is an optional peer, which not even tidewarp/statechart imports", async () => {
  const files = await bundled(`export * from "tidewarp/statechart";`);
  expect(files).toContainEqual(expect.stringMatching(/actor-system/));
  expect(files.filter((path) => /xstate/.test(path))).toEqual([]);
  const { dependencies, peerDependenciesMeta } = createRequire(import.meta.url)("tidewarp/package.json");
  expect([dependencies.xstate, peerDependenciesMeta.xstate]).toEqual([undefined, { optional: true }]);
});

test("the main entry has nothing of statecharts", async () => {
  const files = await bundled(`export * from "tidewarp";`);
  expect(files).toContainEqual(expect.stringMatching(/kernel/));
  expect(files.filter((path) => /xstate|statechart|node_modules\/immutable/.test(path))).toEqual([]);
});
