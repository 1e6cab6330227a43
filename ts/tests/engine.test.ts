import { defineModel, simulate, TidewarpError } from "tidewarp";
import { phold, pholdObjects, pholdTotals, plainLoop, workloads } from "tidewarp/phold";
import { describe, expect, test } from "vitest";
import * as models from "./models/engine-cases.js";
import { dealt, everyMode, expectSequentialResult, someModes } from "./modes.ts";

describe("order", () => {
  test("whole-number delays give the same bits in every mode", async () => {
    const run = await expectSequentialResult(models.tied, { until: 300 }, everyMode);
    expect(run.committed).toBeGreaterThan(9000);
    expect(run.rolledBack).toBeGreaterThan(0);
  });

  test("at one time: first sent, then the lower sender, and a zero-delay child last", async () => {
    const { states } = await expectSequentialResult(models.ordering, {});
    expect(states[0][0].heard).toEqual(["2 first", "2 second", "3 first", "3 second", "1 late", "0 child"]);
  });

  test("until is not included, and an infinite delay is never", async () => {
    const early = await expectSequentialResult(models.threeEvents, { until: 10 });
    expect(early).toMatchObject({ reason: "until", now: 10, committed: 1, states: [[{ times: [5] }]] });
    expect(await expectSequentialResult(models.threeEvents, {})).toMatchObject({
      reason: "empty",
      now: 20,
      committed: 3,
    });
    expect(await expectSequentialResult(models.threeEvents, { until: 50 })).toMatchObject({ reason: "empty", now: 50 });
  });

  test.each([[[1e-9, 1, 1e9]], [[1e6, 1e-3, 1e6]], [[1, 1e300, 1e290]], [[5e-324, 0, 1]], [["any"]]])(
    "holds with delays on the scales %j",
    async (scales) => {
      const run = await expectSequentialResult(models.scaled, { params: { scales } }, someModes.slice(0, 2));
      expect(run.committed).toBe(300 * 60);
    },
  );
});

describe("edges", () => {
  test("a timer that is disarmed just before it is due does not fire", async () => {
    const run = await expectSequentialResult(models.restless, { until: 80 });
    expect(run.states[0][0].rung).toBeGreaterThan(1000);
    expect(run.rolledBack).toBeGreaterThan(0);
  });

  test.each([
    [NaN, NaN],
    [0, -0],
  ])("a timer named %d is disarmed as %d", async (armed, disarmed) => {
    const { states } = await expectSequentialResult(models.oddlyNamed, { params: { armed, disarmed }, until: 10 });
    expect(states).toEqual([[{ rung: 0 }, { rung: 3 }]]);
  });

  test("a handler that throws leaves no output, timer or payload behind", async () => {
    const run = await expectSequentialResult(models.restless, { params: { failAt: 20 } });
    expect(run.error.code).toBe("HandlerFailed");
    expect(run.outputs.length).toBeGreaterThan(5000);
  });

  test("2 processes on 8 threads play a finite zero-delay ping-pong", async () => {
    const run = await expectSequentialResult(models.pingPong, {}, [{ workers: 2 }, { workers: 8 }]);
    expect(run).toMatchObject({ reason: "empty", now: 1, states: [[{ hits: 250 }, { hits: 250 }]] });
    expect(run.stats[1].workers).toBe(8);
  });

  test.each([{ count: 0 }, { hops: 0 }])("%j ends at once", async (params) => {
    expect(await expectSequentialResult(models.pingPong, { params })).toMatchObject({
      reason: "empty",
      now: 0,
      committed: 0,
    });
  });

  test("an endless zero-delay ping-pong names its processes", async () => {
    const modes = [{ workers: 1 }, { workers: 2, placement: () => 1 }];
    const { error } = await expectSequentialResult(models.pingPong, { params: { hops: -1 } }, modes);
    expect(error.code).toBe("CascadeLimitExceeded");
    expect(error.message).toMatch(/from player\[1\] \(process 1\) to player\[0\]/);
  });

  test("a star with 90% of its events at the hub", async () => {
    const run = await expectSequentialResult(models.star, { until: 200 });
    expect(run.states[0][0].count / run.committed).toBeCloseTo(0.9, 1);
  });

  test("fields past the size of a record still travel and roll back", async () => {
    const run = await expectSequentialResult(models.broad, { until: 200 });
    expect(run.rolledBack).toBeGreaterThan(0);
  });

  test("a fixed window bounds optimism, down to none", async () => {
    const modes = [0, 0.5, Infinity].map((window) => ({ workers: 2, window, placement: dealt }));
    const { stats } = await expectSequentialResult(models.star, { until: 30 }, modes);
    expect(stats[0].rolledBack).toBe(0);
    expect(stats[2].rolledBack).toBeGreaterThan(0);
  });
});

test("shared objects stay shared, and nothing else is", async () => {
  const run = await expectSequentialResult(models.aliasing, { until: 150 });
  expect(run.rolledBack).toBeGreaterThan(0);
  const [keepers, twins] = run.states;
  keepers.forEach((state, id) => {
    expect(state.queue[0]).toBe(state.jobs.get("job"));
    expect(state.queue[0].byArray).toBe(state.list.length - 2);
    expect(new Set(state.list.slice(2))).toEqual(new Set([id]));
    expect(state.events.map(({ items }) => items.length)).toEqual([1, 1, 1]);
  });
  expect(twins.map(({ hits }) => [...new Set(hits)])).toEqual([[8], [9]]);
});

test.each(Object.keys(workloads))("PHOLD %s does the plain loop's work", async (name) => {
  const params = { ...workloads[name], processes: 256 };
  const expected = plainLoop(params, 12);
  // The plain loop leaves ties in any order, so there the engines are compared with each other.
  let tiedDigest;
  for (const [model, workers] of [
    [phold, 1],
    [pholdObjects, 2],
  ]) {
    const result = await simulate(model, { until: 12, params, workers });
    const totals = pholdTotals(result.column("cell", "count"), result.column("cell", "digest"));
    expect(totals).toEqual(params.wholeDelays ? { ...expected, digest: (tiedDigest ??= totals.digest) } : expected);
    expect(result.stats.committed).toBe(result.stats.processed - result.stats.rolledBack);
  }
});

describe("options", () => {
  const states = async (options) => (await simulate(models.tied, { until: 20, ...options })).states("cell");

  test("the seed decides the result", async () => {
    expect(await states({ seed: "tide" })).toEqual(await states({ seed: "tide" }));
    expect(await states({ seed: "tide" })).not.toEqual(await states({ seed: "warp" }));
    expect(await states({ seed: 1 })).not.toEqual(await states({ seed: 2 }));
  });

  test.each([1, 2])("progress rises and a signal ends an endless run, on %i", async (workers) => {
    const controller = new AbortController();
    const seen = [];
    const onProgress = (progress) => seen.push(progress) === 3 && controller.abort("enough");
    const error = await simulate(models.tied, { workers, onProgress, signal: controller.signal }).catch(
      (thrown) => thrown,
    );
    expect(error).toBeInstanceOf(TidewarpError);
    expect(error).toMatchObject({ code: "Aborted", cause: "enough" });
    expect(seen[2].gvt).toBeGreaterThan(seen[0].gvt);
    expect(seen[2].committed).toBeGreaterThan(seen[0].committed);
  });

  test("a model with no url runs on one thread, and says why", async () => {
    const model = defineModel({ events: {} }).process("idle", { count: 3, on: {} });
    const result = await simulate(model, { workers: 2 });
    expect(result).toMatchObject({ stats: { workers: 1 }, whyOneThread: expect.stringContaining("url") });
    expect(result.states("idle")).toEqual([{}, {}, {}]);
  });

  test("a model that its module does not export cannot be mistaken for one that it does", async () => {
    await expect(simulate(models.makeHidden(), { workers: 2 })).rejects.toMatchObject({
      code: "InvalidModel",
      message: /exported/,
    });
  });
});
