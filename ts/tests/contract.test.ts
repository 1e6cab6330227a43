import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { defineModel, simulate } from "tidewarp";
import { describe, expect, onTestFinished, test } from "vitest";
import * as models from "./models/contract-cases.js";
import { dealt, everyMode, expectSequentialResult, someModes } from "./modes.ts";

const single = (definition, params = {}) =>
  defineModel({ params, events: { tick: {} } }).process("cell", {
    count: 1,
    ...definition,
    init(ctx) {
      for (let time = 1; time <= 40; time++) ctx.sendAt(0, time, "tick");
      return definition.init?.(ctx);
    },
  });

describe("an exception counts only if its event commits", () => {
  test("a late acquire takes it back", async () => {
    const run = await expectSequentialResult(models.lock, {}, everyMode);
    expect(run).toMatchObject({
      reason: "empty",
      outputs: [
        ["made", 0, 0],
        ["releasing", 10, 0],
      ],
    });
    expect(run.rolledBack).toBeGreaterThan(0);
  });

  test("without one, every mode gives the same error and outputs", async () => {
    const run = await expectSequentialResult(models.lock, { params: { sends: false } }, everyMode);
    expect(run).toMatchObject({ error: { code: "HandlerFailed", process: 0, time: 10 }, outputs: [["made", 0, 0]] });
  });
});

describe("timers", () => {
  test("one that is disarmed at its own time does not fire, and is not counted", async () => {
    const run = await expectSequentialResult(models.rivals, { params: { sends: false } });
    expect(run).toMatchObject({ committed: 3002, states: [[{ rung: ["A"] }], [{}]] });
  });

  test("it fires once when the disarming is rolled back", async () => {
    const run = await expectSequentialResult(models.rivals, {}, everyMode);
    expect(run.states[0][0].rung).toEqual(["A", "B"]);
    expect(run.rolledBack).toBeGreaterThan(0);
  });

  test.each([1, 2])("re-arming a far timeout keeps memory flat on %i", async (workers) => {
    const result = await simulate(models.watchdog, { until: 50_000, workers, memoryLimit: 8 * 2 ** 20 });
    expect(result.stats.committed).toBeGreaterThan(399_000);
    expect(result.column("cell", "timeouts")).toEqual(new Uint32Array(8));
  });
});

describe("commit and output", () => {
  test.each(someModes)("each entry is written once, and each row delivered once, with %j", async (mode) => {
    const folder = mkdtempSync(join(tmpdir(), "tidewarp-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const file = join(folder, "log");
    const rows = [];
    const result = await simulate(models.logging, {
      ...mode,
      until: 300,
      params: { file },
      onOutput: (...row) => rows.push(row),
    });
    result.states("cell").forEach(({ count, log }, id) => {
      const expected = Array.from({ length: count }, (_, index) => index + 1);
      expect(log).toEqual([]);
      expect(readFileSync(file + id, "utf8")).toBe(`${expected.join("\n")}\n`);
      expect(rows.filter((row) => row[2] === id).map(([row]) => row)).toEqual(expected);
    });
    expect(rows.map(([, time]) => time)).toEqual(rows.map(([, time]) => time).sort((a, b) => a - b));
    expect(result.stats.rolledBack > 0).toBe(mode.workers > 1);
  });

  test("what commit releases does not pile up in speculative states", async () => {
    const run = await expectSequentialResult(models.gathering, { until: 6000 }, [{ workers: 2, placement: dealt }]);
    expect(run.committed).toBeGreaterThan(8 * 3500);
    expect(run.states[0].map(({ gathered }) => gathered.length)).toEqual(new Array(8).fill(0));
    expect(run.rolledBack).toBeGreaterThan(0);
  });

  test("under auto a model with commit stays on the calling thread", async () => {
    let commits = 0;
    const model = defineModel({ url: import.meta.url, events: { tick: {} } }).process("cell", {
      count: 4,
      init: (ctx) => ctx.send(ctx.self, 1, "tick"),
      on: { tick() {} },
      commit: { tick: () => commits++ },
    });
    expect((await simulate(model)).whyOneThread).toContain("commit");
    expect(commits).toBe(4);
  });

  test("commit cannot send", async () => {
    const model = single({ on: { tick() {} }, commit: { tick: (_state, _event, ctx) => ctx.send(0, 1, "tick") } });
    await expect(simulate(model)).rejects.toMatchObject({ code: "InvalidSend", time: 1 });
  });

  test("a promise from onOutput holds back the next row, and the result", async () => {
    const model = single({ on: { tick: (_state, _event, ctx) => ctx.output(ctx.now) } });
    const steps = [];
    const onOutput = async (row) => {
      steps.push(`${row} begins`);
      await setTimeout(1);
      steps.push(`${row} ends`);
    };
    await simulate(model, { until: 3, onOutput });
    expect(steps).toEqual(["1 begins", "1 ends", "2 begins", "2 ends"]);
  });

  test("stop() among tied events is exact in every mode", async () => {
    const run = await expectSequentialResult(models.departures, { params: { stopAt: 1000 } }, everyMode);
    expect(run).toMatchObject({ reason: "stopped", now: 34, states: [[{ departed: 1000 }], expect.anything()] });
    expect(run.rolledBack).toBeGreaterThan(0);
  });
});

test("lazy cancellation matches nearly every send that draws from ctx.random, and few that draw from the state", async () => {
  const matchedShare = async (fromState) => {
    const modes = [{ workers: 2, cancellation: "lazy" }];
    const run = await expectSequentialResult(models.drawing, { until: 1000, params: { fromState } }, modes);
    expect(run.rolledBack).toBeGreaterThan(100);
    return run.lazyMatched / (run.lazyMatched + run.antiMessages);
  };
  expect(await matchedShare(false)).toBeGreaterThan(0.9);
  expect(await matchedShare(true)).toBeLessThan(0.1);
});

describe("immutable states", () => {
  const init = () => ({ count: 0, list: [], map: new Map(), bytes: new Uint8Array(2) });
  test.each([
    ["a property", (state) => (state.count++, state)],
    ["an array", (state) => (state.list.push(1), { ...state })],
    ["a Map", (state) => (state.map.set(1, 1), { ...state })],
    ["a typed array", (state) => (state.bytes[0]++, { ...state })],
    ["nothing, and returning nothing,", () => {}],
  ])("changing %s is an error", async (_name, tick) => {
    const error = await simulate(single({ saving: "immutable", init, on: { tick } })).catch((thrown) => thrown);
    expect(error).toMatchObject({
      code: "InvalidState",
      process: 0,
      time: 1,
      message: expect.stringContaining("immutable"),
    });
  });

  test("may be primitives", async () => {
    const model = single({ saving: "immutable", init: () => 0, on: { tick: (count) => count + 1 } });
    expect((await simulate(model)).state("cell", 0)).toBe(40);
  });
});

test("parameters are read-only", async () => {
  const model = single({ on: { tick: (_state, _event, ctx) => void ctx.params.list.push(1) } }, { list: [] });
  await expect(simulate(model)).rejects.toMatchObject({ code: "HandlerFailed", cause: expect.any(TypeError) });
});

test.each(["set", "getOrInsert", "getOrInsertComputed"])("%s cannot change a Map in the parameters", async (method) => {
  const tick = (_state, _event, ctx) => void ctx.params.table[method]("key", () => 1);
  const model = single({ on: { tick } }, { table: new Map() });
  await expect(simulate(model)).rejects.toMatchObject({ cause: { message: expect.stringContaining("read-only Map") } });
});

describe("the divergence detector", () => {
  let calls = 0;
  const init = () => ({ inner: { x: 0.1 } });
  const impure = single({ init, on: { tick: (state) => void (state.inner.x = Math.random()) } });

  test.each([
    ["Math.random", impure, "state.inner.x", /ctx\.random/],
    [
      "Temporal.Now",
      single({ init, on: { tick: (state) => void (state.inner.x = Temporal.Now.instant().epochNanoseconds) } }),
      "state.inner.x",
      /ctx\.now/,
    ],
    [
      "Date.now",
      single({ init, on: { tick: (state) => void (state.inner.x = Date.now()) } }),
      "state.inner.x",
      /ctx\.now/,
    ],
    [
      "new Date",
      single({ on: { tick: (_state, _event, ctx) => ctx.output(new Date().getHours()) } }),
      "outputs[0]",
      /ctx\.now/,
    ],
    [
      "a counter",
      single({ on: { tick: (_state, _event, ctx) => ctx.send(0, 100 + calls++, "tick") } }),
      "sends[0].time",
      /module-level/,
    ],
    [
      "a counter in fields",
      single({ fields: { n: "u32" }, on: { tick: (state) => void (state.n = calls++) } }),
      "state.n",
      /module-level/,
    ],
    [
      "a wrong inverse",
      single({
        init,
        on: { tick: (state) => void (state.inner.x += 2) },
        undo: { tick: (state) => void (state.inner.x -= 1) },
      }),
      "state.inner.x",
      /inverse must restore/,
    ],
    [
      "a subtraction that undoes an addition",
      single({
        init,
        on: { tick: (state) => void (state.inner.x += 0.7) },
        undo: { tick: (state) => void (state.inner.x -= 0.7) },
      }),
      "state.inner.x",
      /doubles does not reverse.*journal/,
    ],
  ])("catches %s by default", async (_name, model, path, cause) => {
    const realDate = Date;
    const error = await simulate(model, { until: 50 }).catch((thrown) => thrown);
    expect(error).toMatchObject({
      code: "Divergence",
      process: 0,
      time: 1,
      type: "tick",
      path,
      message: expect.stringMatching(cause),
    });
    expect(Date).toBe(realDate);
  });

  test("catches an impure init", async () => {
    const model = single({ init: () => ({ x: Math.random() }), on: { tick() {} } });
    await expect(simulate(model)).rejects.toMatchObject({ code: "Divergence", type: "init", path: "state.x" });
  });

  test("can be switched off, or on for every event", async () => {
    expect((await simulate(impure, { checkPurity: false })).stats.committed).toBe(40);
    const rare = single({
      init,
      on: { tick: (state, _event, ctx) => void (ctx.now === 39 && (state.inner.x = Math.random())) },
    });
    await expect(simulate(rare, { checkPurity: true })).rejects.toMatchObject({ code: "Divergence", time: 39 });
  });

  test("keeps sampling after the first events", async () => {
    const model = single({
      init,
      on: { tick: (state, _event, ctx) => (ctx.now > 1000 && (state.inner.x = Math.random()), ctx.send(0, 1, "tick")) },
    });
    await expect(simulate(model)).rejects.toMatchObject({ code: "Divergence" });
  });

  test("with true, compares a run after a rollback with the first", async () => {
    const error = await simulate(models.forgetful, { workers: 2, checkPurity: true }).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "Divergence", time: 10, path: "state.seen" });
  });
});

test("the init of a fields kind may set its state in place, and what it returns is set last", async () => {
  const model = defineModel({ events: {} }).process("cell", {
    count: 2,
    fields: { a: "i32", b: "f64", table: ["u32", 3] },
    init(ctx, state) {
      state.a = state.b = ctx.index + state.a + 1;
      state.table.set(2, 7);
      return { b: 0.5 };
    },
    on: {},
  });
  const { states } = await expectSequentialResult(model, {}, [{ workers: 1 }]);
  expect(states).toEqual([[1, 2].map((a) => ({ a, b: 0.5, table: Uint32Array.of(0, 0, 7) }))]);
});

test.each([1, 2])("a rollback does not hide a symbol key in a flat state, on %i", async (workers) => {
  const run = simulate(models.marked, { workers, checkPurity: false });
  await expect(run).rejects.toMatchObject({ code: "NotPlainData", message: expect.stringContaining("symbol") });
});
