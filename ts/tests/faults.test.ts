import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { simulate, start, TidewarpError } from "tidewarp";
import { afterEach, describe, expect, onTestFinished, test } from "vitest";
import { listen } from "./models/beacon.js";
import { doomed, modelAt } from "./models/fault-cases.js";
import { runScript } from "./scripts/run.ts";

const living = new Set();
let started = 0;
process.on("worker", (worker) => {
  started++;
  living.add(worker);
  worker.once("exit", () => living.delete(worker));
});

const moduleOf = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const boom = new RangeError("the disk is full");

/** No run here has an end, so one that missed its fault would never settle. */
async function expectFailure(run, expected) {
  const error = await run.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(TidewarpError);
  expect(error).toMatchObject(expected);
  expect(living.size).toBe(0);
}

describe("a fault rejects with its cause, ends the threads, and leaves the next run working", () => {
  afterEach(async () => {
    const workers = started > 0 ? 2 : 1;
    const result = await simulate(doomed, { until: 30, workers });
    expect(result.column("cell", "ticks")).toEqual(new Float64Array(6).fill(29));
    started = 0;
  });

  test("a missing model module", async () => {
    const url = new URL("./models/missing.js", import.meta.url).href;
    await expectFailure(simulate(modelAt(url), { workers: 2 }), {
      code: "WorkerFailed",
      message: expect.stringContaining(url),
      cause: { code: "ERR_MODULE_NOT_FOUND" },
    });
  });

  test("a throw at import", async () => {
    await expectFailure(simulate(modelAt(moduleOf("throw new RangeError('no ' + 'licence')")), { workers: 2 }), {
      code: "WorkerFailed",
      cause: { name: "RangeError", message: "no licence" },
    });
  });

  test("a module that starts a run when it is imported", async () => {
    const url = new URL("./scripts/runs-itself.js", import.meta.url).href;
    await expectFailure(simulate(modelAt(url), { workers: 2 }), {
      code: "InvalidModel",
      message: expect.stringMatching(/runs-itself.js starts a run when it is imported.*module of its own/),
    });
  });

  test("a spawn that throws after its first thread has started", async () => {
    const spawners = [() => new Worker("setInterval(() => {}, 1000)", { eval: true }), () => raise(boom)];
    await expectFailure(simulate(doomed, { workers: 2, spawn: () => spawners.shift()() }), {
      code: "WorkerFailed",
      cause: boom,
    });
  });

  test.each([
    ["exit", { message: expect.stringContaining("exited with code 7") }],
    ["uncaught", { cause: { message: "from a callback" } }],
  ])("a thread that dies mid-run: %s", async (fault, expected) => {
    const params = { fault, where: "handler" };
    await expectFailure(simulate(doomed, { workers: 3, params, checkPurity: false }), {
      code: "WorkerFailed",
      ...expected,
    });
  });

  test("a thread that dies during a pause", async () => {
    const simulation = await start(doomed, { workers: 2 });
    await [...living][0].terminate();
    await expectFailure(simulation.runUntil(), { code: "WorkerFailed" });
  });

  test.each([
    ["init", 0],
    ["handler", 20],
    ["commit", 20],
  ])("an abort during an endless %s on a thread", async (where, at) => {
    const controller = new AbortController();
    onTestFinished(listen(() => controller.abort("enough")));
    const run = simulate(doomed, { workers: 2, params: { fault: "endless", where, at }, signal: controller.signal });
    await expectFailure(run, { code: "Aborted", cause: "enough" });
  });

  test("an abort during an endless import", async () => {
    const run = simulate(modelAt(moduleOf("for (;;);")), { workers: 2, signal: AbortSignal.timeout(200) });
    await expectFailure(run, { code: "Aborted", cause: { name: "TimeoutError" } });
  });

  describe.each([1, 2])("on %i", (workers) => {
    test("a commit that throws", async () => {
      await expectFailure(simulate(doomed, { workers, params: { fault: "throws", where: "commit" } }), {
        code: "HandlerFailed",
        process: 1,
        time: 20,
        cause: { name: "RangeError", message: "the disk is full" },
      });
    });

    test.each([
      ["onOutput", "throws", () => raise(boom)],
      ["onOutput", "rejects", () => Promise.reject(boom)],
      ["onProgress", "throws", () => raise(boom)],
      ["onProgress", "rejects", () => Promise.reject(boom)],
    ])("an %s that %s", async (name, _how, listener) => {
      await expectFailure(simulate(doomed, { workers, [name]: listener }), {
        code: "HandlerFailed",
        message: `${name} threw: the disk is full`,
        cause: boom,
      });
    });

    test("an abort while onOutput never answers", async () => {
      const controller = new AbortController();
      const onOutput = () => new Promise(() => void setTimeout(30).then(() => controller.abort()));
      await expectFailure(simulate(doomed, { workers, onOutput, signal: controller.signal }), { code: "Aborted" });
    });
  });
});

test("under auto, a module that threads cannot import leaves the run on one thread, which says why", async () => {
  const simulation = await start(modelAt(moduleOf("throw new Error('no ' + 'licence')")));
  let pause;
  do {
    void setTimeout(200).then(() => simulation.pause());
    pause = await simulation.advanceTo();
  } while (pause.whyOneThread.includes("too short"));
  await simulation.close();
  expect(pause).toMatchObject({ stats: { workers: 1 }, whyOneThread: expect.stringMatching(/no licence|one core/) });
});

describe("on one thread the event loop turns", () => {
  const abortSoon = () => {
    const controller = new AbortController();
    void setTimeout(20).then(() => controller.abort());
    return controller.signal;
  };

  test("during a run", async () => {
    await expectFailure(simulate(doomed, { workers: 1, signal: abortSoon() }), { code: "Aborted" });
  });

  test("during many short steps", async () => {
    const step = async () => {
      const simulation = await start(doomed, { workers: 1, signal: abortSoon() });
      for (let time = 0; time < 1000; time += 0.001) await simulation.advanceTo(time);
    };
    await expectFailure(step(), { code: "Aborted" });
  });
});

test("a script that closes nothing exits", async () => {
  expect(await runScript("closes-nothing.js")).toEqual([54, 54]);
});

function raise(error) {
  throw error;
}
