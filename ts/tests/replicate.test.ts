import { setTimeout } from "node:timers/promises";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { replicate, simulate, start, summarize } from "tidewarp";
import { expect, test } from "vitest";
import { hidden, walk } from "./models/replicated.js";

const positions = (result) => [...result.column("walker", "position")];
const thread = (result) => result.state("walker", 0).thread;
const scenarios = { calm: {}, windy: { drift: 0.25, walkers: 2 } };

test("runs come by scenario, then seed, and each equals its run alone, on any number of threads", async () => {
  const [seeds, params] = [[99, "b", 7], { weights: new Float64Array([3]) }];
  const alone = [];
  for (const [scenario, overrides] of Object.entries(scenarios))
    for (const seed of seeds) {
      const result = await simulate(walk, { seed, until: 50, params: { ...params, ...overrides } });
      alone.push({ scenario, seed, value: positions(result) });
    }
  for (const workers of [1, 3, "auto"])
    expect(await replicate(walk, { seeds, scenarios, params, until: 50, workers, measure: positions })).toEqual(alone);
});

test("replication 99 alone equals 99 in the batch, whose threads are reused and can be spawned", async () => {
  let spawned = 0;
  const spawn = () => (spawned++, new Worker(new URL("./models/replicated-worker.js", import.meta.url)));
  const progress = [];
  const options = { until: 20, measure: async (result) => [positions(result), result.state("walker", 0)] };
  const batch = await replicate(walk, {
    ...options,
    seeds: 100,
    workers: 2,
    spawn,
    onProgress: (p) => progress.push(p),
  });
  const [alone] = await replicate(walk, { ...options, seeds: [99] });
  expect([batch[98].scenario, batch[98].seed, batch[98].value[0]]).toEqual(["base", 99, alone.value[0]]);
  expect(new Set(batch.map(({ value }) => value[0][0])).size).toBe(100);
  expect(batch.every(({ value }) => value[1].thread !== alone.value[1].thread && value[1].shared)).toBe(true);
  expect(spawned).toBe(2);
  expect(progress).toEqual(batch.map((_, index) => ({ done: index + 1, total: 100 })));
});

test("scenarios share their random numbers, so a paired difference is sharp", async () => {
  const runs = await replicate(walk, { seeds: 10, scenarios, until: 101, measure: (result) => positions(result)[0] });
  const [calm, windy] = summarize(runs);
  expect(calm.standardError).toBeGreaterThan(0.3);
  expect(windy.difference.low).toBeCloseTo(25, 9);
  expect(windy.difference.high).toBeCloseTo(25, 9);
});

test.skipIf(availableParallelism() < 2)(
  "under auto a long batch starts on this thread, and others join it",
  async () => {
    const own = thread(await simulate(walk, { until: 1 }));
    let moved = false;
    const measure = async (result) => {
      moved ||= thread(result) !== own;
      if (!moved) await setTimeout(200);
      return thread(result);
    };
    const runs = await replicate(walk, { seeds: 300, until: 2, measure });
    expect([runs[0].value, moved]).toEqual([own, true]);
  },
);

test("a model that threads cannot find stays on this one under auto, and is an error with a number", async () => {
  const options = { seeds: 6, until: 2, measure: (result) => setTimeout(100, result.now) };
  expect((await replicate(hidden(), options)).map(({ value }) => value)).toEqual([2, 2, 2, 2, 2, 2]);
  await expect(replicate(hidden(), { ...options, workers: 2 })).rejects.toThrow(/must be exported/);
});

test("every run can start from one checkpoint", async () => {
  const warm = await start(walk, { params: { drift: 1 } });
  await warm.runUntil(10);
  const from = await warm.checkpoint();
  await warm.close();
  const runs = await replicate(walk, { from, seeds: 2, until: 20, workers: 2, measure: positions });
  expect(runs[1].value).toEqual(positions(await simulate(walk, { from, seed: 2, until: 20 })));
  expect(runs[0].value).not.toEqual(runs[1].value);
  await expect(replicate(walk, { from, seeds: 2, until: 5, measure: positions })).rejects.toThrow(/from now \(10\)/);
});

test("the error is that of the first failing run in order, and names it", async () => {
  const options = { seeds: 40, until: 31_000, params: { fault: "throw", walkers: 1 }, measure: positions };
  const [one, many] = await Promise.all(
    [1, 4].map((workers) => replicate(walk, { ...options, workers }).catch((e) => e)),
  );
  expect(one).toMatchObject({ code: "HandlerFailed", scenario: "base", process: 0, cause: { message: "unlucky" } });
  expect(one.message).toMatch(new RegExp(`^Scenario "base", seed ${one.seed}: unlucky`));
  expect([many.message, many.seed, many.cause.message]).toEqual([one.message, one.seed, "unlucky"]);
});

test("a throw in measure, a thread that exits and an abort each end the batch", async () => {
  const options = { seeds: 5, until: 5, measure: positions };
  const measure = (result, { seed }) => (seed === 3 ? result.state("walker", 9) : 0);
  await expect(replicate(walk, { ...options, measure })).rejects.toThrow(/seed 3: measure threw/);
  await expect(replicate(walk, { ...options, workers: 2, params: { fault: "exit" } })).rejects.toMatchObject({
    code: "WorkerFailed",
  });
  for (const endless of [
    { workers: 2, params: { fault: "hang" } },
    { workers: 1, until: undefined },
    { workers: 1, seeds: 5_000_000 },
  ]) {
    const signal = AbortSignal.timeout(300);
    await expect(replicate(walk, { ...options, ...endless, signal })).rejects.toMatchObject({ code: "Aborted" });
  }
  await expect(replicate(walk, { ...options, signal: AbortSignal.abort() })).rejects.toMatchObject({ code: "Aborted" });
});

test.each([
  [{ seeds: undefined }, /seeds must be/],
  [{ seeds: 0 }, /seeds must be/],
  [{ seeds: [] }, /seeds must be/],
  [{ seeds: 1e12 }, /the limit is/],
  [{ seeds: [1, "1"] }, /twice/],
  [{ seeds: [1, undefined] }, /seed must be/],
  [{ seed: 1 }, /cannot have "seed"/],
  [{ measure: undefined }, /measure must be/],
  [{ scenarios: {} }, /at least one/],
  [{ scenarios: { a: 5 } }, /scenario "a" must be an object/],
  [{ scenarios: { a: {}, b: { drif: 1 } } }, /cannot have "drif"/],
  [{ workers: 0 }, /workers must be/],
])("%j is refused before any run", async (bad, message) => {
  await expect(replicate(walk, { seeds: 2, measure: positions, ...bad })).rejects.toMatchObject({
    code: "InvalidOption",
    message: expect.stringMatching(message),
  });
});
