import { setImmediate, setTimeout } from "node:timers/promises";
import { defineModel, limits, simulate, value } from "tidewarp";
import { phold, pholdTotals, plainLoop, workloads } from "tidewarp/phold";
import { Warp } from "tidewarp/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { listen } from "./models/beacon.js";
import { bursting, hoarding, pipeline, purging, shipping, watchdogs } from "./models/resource-cases.js";
import { dealt } from "./modes.ts";
import { runScript } from "./scripts/run.ts";

const MEBIBYTE = 2 ** 20;
const memoryLimit = 32 * MEBIBYTE;

describe("speculation throttles before memoryLimit", () => {
  test("a fast source feeds a slow sink 10 million events in flat memory", async () => {
    const { stats, state } = await simulate(pipeline, { workers: 2, until: 5e6, memoryLimit });
    expect([stats.committed, state("sink", 0).taken]).toEqual([1e7, 5e6]);
    expect(stats.peakBytes).toBeLessThan(4 * MEBIBYTE);
  });

  // In all, these payloads and outputs are twice the limit.
  test.each(["aggressive", "lazy"])("with large payloads, under %s cancellation", async (cancellation) => {
    const params = { payloadBytes: 100_000, grain: 20_000 };
    const options = { workers: 2, until: 600, params, memoryLimit, cancellation, window: Infinity };
    expect((await simulate(pipeline, options)).state("sink", 0).taken).toBe(600);
  });

  test.each([1, 2])("with large outputs and a slow listener, on %i", async (workers) => {
    let rows = 0;
    const onOutput = () => setImmediate(rows++);
    const options = { workers, until: 600, params: { outputBytes: 100_000 }, memoryLimit, window: Infinity, onOutput };
    await simulate(pipeline, options);
    expect(rows).toBe(600);
  });

  test.each([
    ["outputs that a listener does not take, on 1", "outputBytes", { workers: 1 }],
    ["outputs that a listener does not take, on 2", "outputBytes", { workers: 2 }],
    ["payloads that a sink does not take", "payloadBytes", { workers: 2, params: { grain: Infinity } }],
    ["old states that a sink keeps from committing", "stateBytes", { workers: 2, params: { grain: Infinity } }],
  ])("%s hold the source back", async (_name, size, mode) => {
    const controller = new AbortController();
    let made = 0;
    onTestFinished(
      listen((time) => {
        if (made === 0) void setTimeout(300).then(() => controller.abort());
        made = time + 1;
      }),
    );
    const run = simulate(pipeline, {
      ...mode,
      params: { ...mode.params, [size]: 100_000, signals: true },
      memoryLimit,
      window: Infinity,
      signal: controller.signal,
      onOutput: () => new Promise(() => {}),
    });
    await expect(run).rejects.toMatchObject({ code: "Aborted" });
    expect(made * 100_000).toBeLessThan(memoryLimit / 2);
  });
});

test.each([
  ["with payloads", { bytes: 2000 }, 120_000],
  ["many at a time", { timers: 200 }, 105_000],
  ["in init", { cells: 5000, rearms: 40 }, 1],
])("timers that are armed anew %s do not pile up", async (_name, params, until) => {
  const { reason } = await simulate(watchdogs, { workers: 1, params, until, memoryLimit: 8 * MEBIBYTE });
  expect(reason).toBe("until");
});

test.each([1, 2])("timers that are disarmed all at once do not pile up, on %i", async (workers) => {
  const { reason } = await simulate(purging, { workers, until: 200_000, memoryLimit: 24 * MEBIBYTE });
  expect(reason).toBe("until");
});

describe("a model that really is too large gets MemoryLimitExceeded", () => {
  const tooLarge = { code: "MemoryLimitExceeded", message: expect.stringContaining("32 MiB"), value: memoryLimit };

  describe.each([1, 2])("on %i", (workers) => {
    test.each(["events", "payloads", "timers"])("by its %s", async (hoards) => {
      await expect(simulate(hoarding, { workers, params: { hoards }, memoryLimit })).rejects.toMatchObject(tooLarge);
    });

    test("by one event's sends", async () => {
      const params = { fanOut: 1e6 };
      await expect(simulate(bursting, { workers, params, memoryLimit, checkPurity: false })).rejects.toMatchObject(
        tooLarge,
      );
    });
  });

  test("by payloads that would fill the JavaScript heap first", async () => {
    const outcomes = await runScript("small-heap.js");
    expect(outcomes).toEqual(["MemoryLimitExceeded", "MemoryLimitExceeded"]);
  });

  test.each([
    ["processes", { count: limits.processes }],
    ["fields", { count: 1000, fields: { table: ["f64", 10_000] } }],
    ["fields, past 4 GiB", { count: 4096, fields: { table: ["f64", 2 ** 20] } }],
  ])("by its %s", async (_name, definition) => {
    const model = defineModel({ events: {} }).process("cell", { ...definition, on: {} });
    await expect(simulate(model, { memoryLimit })).rejects.toMatchObject(tooLarge);
  });
});

describe("limits", () => {
  const refusal = (code, limit) => ({ code, message: expect.stringContaining(String(limit)), process: 0, time: 1 });

  test("a payload nested almost to the limit crosses threads, and one past it is refused", async () => {
    const run = (depth) => simulate(shipping, { workers: 2, params: { depth } });
    expect((await run(limits.nesting - 10)).state("cell", 1)).toEqual({ bytes: 1 });
    await expect(run(limits.nesting + 1)).rejects.toMatchObject(refusal("NotPlainData", limits.nesting));
  });

  test("a payload of almost the largest size crosses threads, and a larger one is refused", async () => {
    const run = (bytes) => simulate(shipping, { workers: 2, params: { bytes }, checkPurity: false });
    const bytes = limits.payloadBytes - 1000;
    expect((await run(bytes)).state("cell", 1)).toEqual({ bytes });
    await expect(run(limits.payloadBytes + 1)).rejects.toMatchObject(refusal("InvalidSend", limits.payloadBytes));
  });

  test("an event that sends without end is refused", async () => {
    const run = simulate(bursting, { params: { fanOut: Infinity }, checkPurity: false });
    await expect(run).rejects.toMatchObject(refusal("InvalidSend", limits.fanOut));
  });

  test("one send too many is refused in the middle of a batch too", async () => {
    const model = defineModel({ events: { tick: {} } }).process("cell", {
      count: 20,
      init: (ctx) => ctx.sendAt(ctx.self, 1, "tick"),
      on: {
        tick(_state, _event, ctx) {
          for (let left = ctx.self === 18 ? limits.fanOut + 1 : 1; left > 0; left--) ctx.send(0, 5, "tick");
        },
      },
    });
    const run = simulate(model, { until: 2, workers: 1, checkPurity: false });
    await expect(run).rejects.toMatchObject({ ...refusal("InvalidSend", limits.fanOut), process: 18 });
  });

  test("an event that is undone after too many sends leaves later payloads intact", () => {
    const events = { calm: {}, go: {}, note: { text: value() } };
    const model = defineModel({ events }).process("cell", {
      count: 2,
      init(ctx) {
        ctx.send(ctx.self, 2 * ctx.self, "go");
        return { calm: false, heard: "" };
      },
      on: {
        calm: (state) => void (state.calm = true),
        note: (state, { text }) => void (state.heard += text),
        go(state, _event, ctx) {
          if (ctx.self === 0) return ctx.send(1, 1, "calm");
          if (!state.calm) for (let left = limits.fanOut - 8; left > 0; left--) ctx.send(1, 1, "calm");
          for (const text of "abcdefghijklmnopqrst") ctx.send(1, 1, "note", { text });
        },
      },
    });
    const warp = Warp.make(model, { checkPurity: false });
    onTestFinished(() => warp.close());
    warp.step(1);
    warp.step(0);
    warp.deliver(warp.inFlight[0]);
    while (warp.step(1));
    expect(warp.state("cell", 1).heard).toBe("abcdefghijklmnopqrst");
  });

  test("an event that sends large payloads without end is refused", async () => {
    const run = simulate(shipping, { params: { count: Infinity, bytes: MEBIBYTE } });
    await expect(run).rejects.toMatchObject(refusal("InvalidSend", limits.eventBytes));
  });

  test("fields past the limit are refused", async () => {
    const fields = { table: ["f64", limits.fieldBytes / 8 + 1] };
    const run = simulate(defineModel({ events: {} }).process("cell", { count: 1, fields, on: {} }));
    await expect(run).rejects.toMatchObject({ code: "InvalidModel", message: expect.stringContaining("the limit") });
  });
});

describe.each([{ workers: 1 }, { workers: 2, cancellation: "lazy", placement: dealt }])("with %j", (mode) => {
  test.each([
    ["one event sends 100,000 others", { cells: 1000, senders: 1, fanOut: 100_000 }],
    ["a million events share one timestamp", { cells: 1000, senders: 1000, fanOut: 1000 }],
  ])("%s", async (_name, params) => {
    const { cells, senders, fanOut } = params;
    const expected = new Int32Array(cells);
    for (let sender = 0; sender < senders; sender++)
      for (let rank = 0; rank < fanOut; rank++)
        expected[rank % cells] = Math.imul(expected[rank % cells], 31) + 7919 * sender + rank;
    const result = await simulate(bursting, { ...mode, params });
    expect(result.column("cell", "hash")).toEqual(expected);
    expect(result.stats.committed).toBe(senders * (1 + fanOut));
  });
});

test.each([1, 2])("many processes take little more than their records and events, on %i", async (workers) => {
  const params = { ...workloads.classic, processes: 200_000 };
  const { stats, column } = await simulate(phold, { workers, params, until: 1.5 });
  expect(pholdTotals(column("cell", "count"), column("cell", "digest"))).toEqual(plainLoop(params, 1.5));
  expect(stats.peakBytes / params.processes).toBeLessThan(1.25 * (64 + 48));
});

test.each([1, 50])("10,000 runs, %i at a time, leave memory and the count of threads flat", async (width) => {
  const { early, late, ...totals } = await runScript("many-runs.js", "10000", String(width), "1000");
  expect(totals).toEqual({ begun: 10_000, finished: 9000, failed: 1000, threads: 0 });
  // Between the two readings lie 8,000 runs, each of which takes 600 KB while it lasts.
  expect(late.heapUsed - early.heapUsed).toBeLessThan(2 * MEBIBYTE);
  // Of runs that overlap, V8 keeps about 12 KB each until its next full collection, which may not have come.
  expect(late.rss - early.rss).toBeLessThan((width > 1 ? 300 : 100) * MEBIBYTE);
});
