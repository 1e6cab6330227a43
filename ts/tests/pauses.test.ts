// Where a run pauses, and what becomes of it there, never changes its result.
import seedrandom from "seedrandom";
import { simulate, start } from "tidewarp";
import { simulateSequentially } from "tidewarp/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { AutoChoice } from "../../build/dist/ts/engine/auto.js";
import { Simulation } from "../../build/dist/ts/engine/simulation.js";
import { callingThread, workerThreads } from "../../build/dist/ts/engine/launchers.js";
import { Run } from "../../build/dist/ts/engine/run.js";
import { Plan } from "../../build/dist/ts/model/plan.js";
import { startWorker } from "../../build/dist/ts/platform/node.js";
import { firstDifference } from "../model/difference.ts";
import { moulting } from "./models/resource-cases.js";
import { drawParams, kinds, scramble } from "./models/scramble.js";
import { dealt, observe } from "./modes.ts";

const END = 16;

/** A `spawn` that lists its workers. */
const spawnInto = (spawned) => () => {
  spawned.push(startWorker(new URL("../../build/node/node-thread.js", import.meta.url)));
  return spawned.at(-1);
};

/** Runs to the end, past every stop, by way of `pauses`. At each it injects what falls due, and may change threads. */
async function journey(options, injections, pauses, nextMode) {
  const seen = { outputs: [], stops: [], committed: 0 };
  const onOutput = (...row) => void seen.outputs.push(row);
  const waiting = [...injections];
  let rolledBack = 0;
  let simulation;
  try {
    simulation = await start(scramble, { ...options, workers: 1, ...nextMode(), onOutput });
    for (const until of [...pauses, END]) {
      while (waiting[0]?.[2] < until) simulation[waiting[0][0]](...waiting.shift().slice(1));
      for (let reason = "stopped"; reason === "stopped";) {
        const result = await simulation.runUntil(until);
        if ((reason = result.reason) === "stopped") seen.stops.push([result.now, seen.outputs.length]);
        const ended = until === END && reason !== "stopped";
        if (ended) seen.states = kinds.map((kind) => result.states(kind));
        const mode = nextMode();
        if (!mode && !ended) continue;
        seen.committed += result.stats.committed;
        rolledBack += result.stats.rolledBack;
        if (ended) break;
        const from = await simulation.checkpoint();
        await simulation.close();
        simulation = await start(scramble, { from, ...mode, onOutput });
      }
    }
    return { seen, rolledBack };
  } catch (error) {
    return { seen: { outputs: seen.outputs, stops: seen.stops, error: `${error.code}: ${error.message}` }, rolledBack };
  } finally {
    await simulation?.close();
  }
}

test("seeded random models give one result through pauses, stops, injections and checkpoints", async () => {
  const met = { rolledBack: 0, stops: 0, errors: 0, compared: 0 };
  for (let seed = 0; seed < Number(process.env.SEEDS ?? 14); seed++) {
    const random = seedrandom(`journey ${seed}`);
    const pick = (...choices) => choices[Math.floor(random() * choices.length)];
    // Mostly whole, so that pauses and injections tie with the model's events.
    const times = (count) =>
      Array.from({ length: count }, () => pick(Math.floor, Math.floor, Number)(random() * END)).sort((a, b) => a - b);
    const options = { seed, params: { ...drawParams(random), stops: pick(0, 0.004), throws: pick(0, 0, 0.001) } };
    const kind = kinds.find((name) => options.params.counts[name] > 0);
    const injections = times(pick(0, 12)).map((time, token) =>
      pick(
        ["inject", 1, time, "hop", { token, weight: 0.5, spare: true }],
        ["broadcast", kind, time, "note", { token, spare: true, body: undefined }],
      ),
    );
    const unbroken = await journey(options, injections, [], () => undefined);
    let threadStarts = 2;
    const broken = await journey(options, injections, times(8), () => {
      const workers = pick(undefined, undefined, 1, pick(2, 3));
      const mode = { workers, cancellation: pick("lazy", "aggressive"), placement: pick(dealt, undefined) };
      return workers === 1 || (workers && threadStarts-- > 0) ? mode : undefined;
    });
    expect(firstDifference(unbroken.seen, broken.seen, "run"), `seed ${seed} ${broken.seen.error}`).toBeUndefined();
    if (injections.length === 0 && broken.seen.stops.length === 0 && !broken.seen.error) {
      const { outputs, committed, states } = (await observe(simulateSequentially, scramble, { ...options, until: END }))
        .seen;
      expect(firstDifference({ outputs, stops: [], committed, states }, broken.seen, "run")).toBeUndefined();
      met.compared++;
    }
    if (broken.seen.error) expect(broken.seen.error).toMatch(/^HandlerFailed: Unlucky/);
    met.rolledBack += broken.rolledBack;
    met.stops += broken.seen.stops.length;
    met.errors += Number(broken.seen.error !== undefined);
  }
  expect(Object.keys(met).filter((name) => met[name] === 0)).toEqual([]);
});

test("a run that moves between this thread and workers again and again gives the same result", async () => {
  vi.spyOn(AutoChoice.prototype, "advise").mockReturnValue(true);
  vi.spyOn(AutoChoice.prototype, "confirm").mockReturnValue(true);
  const moved = vi.spyOn(AutoChoice.prototype, "moved").mockReturnValue(undefined);
  onTestFinished(() => vi.restoreAllMocks());
  const options = {
    seed: 3,
    profile: true,
    params: { outputs: 0.02, counts: Object.fromEntries(kinds.map((kind) => [kind, 1])) },
  };
  const outputs = [];
  const onOutput = (...row) => void outputs.push(row);
  const simulation = await Simulation.open(scramble, { ...options, onOutput }, () => ({
    first: callingThread(scramble),
    other: workerThreads(scramble, 2, undefined),
  }));
  onTestFinished(() => simulation.close());
  let result;
  do result = await simulation.runUntil(simulation.now + 600);
  while (moved.mock.calls.length < 4);
  const { seen } = await observe(simulate, scramble, { ...options, until: result.now, workers: 1 });
  const { now, reason, stats, profile } = result;
  const states = kinds.map((kind) => result.states(kind));
  expect(firstDifference(seen, { outputs, reason, now, committed: stats.committed, states }, "run")).toBeUndefined();
  expect(profile.events.reduce((sum, count) => sum + count)).toBe(stats.committed);
  expect(stats.rolledBack).toBeGreaterThan(0);
});

test("a run that returns to this thread is not charged for the payloads that it left there", async () => {
  vi.spyOn(AutoChoice.prototype, "confirm").mockReturnValue(true);
  const moved = vi.spyOn(AutoChoice.prototype, "moved").mockReturnValue(undefined);
  const moves = () => moved.mock.calls.length;
  vi.spyOn(AutoChoice.prototype, "isTrying", "get").mockReturnValue(true);
  const advise = vi.spyOn(AutoChoice.prototype, "advise").mockImplementation(() => moves() === 0);
  onTestFinished(() => vi.restoreAllMocks());
  const simulation = await Simulation.open(moulting, { memoryLimit: 2 ** 26, checkPurity: false }, () => ({
    first: callingThread(moulting),
    other: workerThreads(moulting, 2, undefined),
  }));
  onTestFinished(() => simulation.close());
  const work = () => {
    simulation.inject(0, simulation.now, "tick", { left: 300_000 });
    return simulation.advanceTo(simulation.now + 1e-6);
  };
  while (moves() === 0) await work();
  for (const time of [1.5, 2.5]) await simulation.advanceTo(time);
  advise.mockImplementation(() => moves() === 1);
  while (moves() === 1) await work();
  expect((await work()).stats.workers).toBe(1);
});

test("a move that is called off ends its workers, and the run goes on where it was", async () => {
  const confirm = vi.spyOn(AutoChoice.prototype, "confirm").mockReturnValue(false);
  vi.spyOn(AutoChoice.prototype, "advise").mockImplementation(() => confirm.mock.calls.length === 0);
  onTestFinished(() => vi.restoreAllMocks());
  const spawned = [];
  const options = { seed: 3, params: { outputs: 0, counts: { [kinds[0]]: 8 } } };
  const simulation = await Simulation.open(scramble, options, () => ({
    first: callingThread(scramble),
    other: workerThreads(scramble, 2, spawnInto(spawned)),
  }));
  onTestFinished(() => simulation.close());
  let result;
  do result = await simulation.runUntil(simulation.now + 600);
  while (spawned.length === 0 || spawned.some(({ threadId }) => threadId !== -1));
  const expected = await simulate(scramble, { ...options, until: result.now, workers: 1 });
  expect([spawned.length, confirm.mock.calls.length, result.stats.workers]).toEqual([2, 1, 1]);
  expect(result.states(kinds[0])).toEqual(expected.states(kinds[0]));
});

test("workers that start in turn all start, unless the run is closed first", async () => {
  const spawned = [];
  const spawn = spawnInto(spawned);
  const plan = new Plan(scramble, scramble.params);
  const hire = () => new Run(plan, {}, { first: workerThreads(scramble, 3, spawn, 1) });

  const run = hire();
  await vi.waitUntil(() => spawned.length > 0, { interval: 1 });
  expect(spawned).toHaveLength(1);
  await run.begin(undefined);
  expect(spawned).toHaveLength(3);
  await run.close(undefined);

  const early = hire();
  await vi.waitUntil(() => spawned.length > 3, { interval: 1 });
  await early.close(new Error("Closed early"));
  await expect(early.crew.ready).rejects.toThrow("Closed early");
  expect(spawned.map(({ threadId }) => threadId)).toEqual([-1, -1, -1, -1]);
});
