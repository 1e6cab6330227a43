import { setImmediate } from "node:timers/promises";
import { simulate, start } from "tidewarp";
import { describe, expect, onTestFinished, test } from "vitest";
import { listeners, sharers } from "./models/live.js";
import { dealt } from "./modes.ts";

async function open(options, model = listeners) {
  const heard = [];
  const simulation = await start(model, { placement: dealt, onOutput: (row) => void heard.push(row), ...options });
  onTestFinished(() => simulation.close());
  const say = (to, time, word) => simulation.inject(to, time, "say", { word });
  return { simulation, heard, say, words: () => heard.map(([, , word]) => word) };
}

describe.each([1, 2])("on %i threads", (workers) => {
  test("at one time, injections follow what was sent earlier, keep their order, and precede children", async () => {
    const { simulation, heard, say } = await open({ workers, params: { own: [5] } });
    say(4, 5, "echo");
    await simulation.advanceTo(3);
    simulation.broadcast("right", 5, "say", { word: "all" });
    simulation.broadcast("none", 5, "say", { word: "nobody" });
    say(0, Infinity, "never");
    await simulation.advanceTo(5);
    const word = ["last"];
    say(2, 5, word);
    word.push("changed afterwards");
    say(1, 4, "in the past of now, but of no event");
    expect(await simulation.advanceTo()).toMatchObject({ reason: "empty", now: 5 });
    expect(heard).toEqual([
      [4, 1, "in the past of now, but of no event", -1],
      [5, 1, "own 5", 0],
      [5, 4, "echo", -1],
      ...[3, 4, 5].map((id) => [5, id, "all", -1]),
      [5, 2, ["last"], -1],
      [5, 0, "child", 4],
    ]);
  });

  test("a bad injection is refused and leaves no trace; one at the time of a stop is taken", async () => {
    const { simulation, say, words } = await open({ workers });
    say(1, 5, "stop");
    say(2, 5, "echo");
    expect(await simulation.runUntil(10)).toMatchObject({ reason: "stopped", now: 5 });
    for (const [call, message] of [
      [() => say(0, 4.99, "x"), /would come before one that has committed at time 5/],
      [() => simulation.broadcast("left", 0, "say", { word: "x" }), /would come before/],
      ...[-1, NaN, "6", undefined].map((time) => [() => say(0, time, "x"), /A time must be/]),
      ...[6, -1, 0.5, "0"].map((to) => [() => say(to, 6, "x"), /no process with id/]),
      [() => say(0, 6, new Date()), /say.word is an instance of Date/],
      [() => simulation.inject(0, 6, "count", { amount: -1 }), /count.amount must be/],
      [() => simulation.inject(0, 6, "count"), /must be an object with amount/],
      [() => simulation.inject(0, 6, "shout"), /no event type "shout"/],
      [() => simulation.inject(0, 6, "nobody"), /no handler/],
      [() => simulation.broadcast("middle", 6, "say", { word: "x" }), /no kind of process named/],
    ])
      expect(call).toThrow(message);
    say(3, 5, "tied");
    await simulation.runUntil(10);
    expect(words()).toEqual(["stop", "echo", "tied", "child"]);
    expect(() => say(3, 5, "before the child")).toThrow(/would come before/);
  });

  test("calls take their turn, a run cannot go back, and results do not change afterwards", async () => {
    const { simulation, say } = await open({ workers });
    say(0, 0, "again");
    const calls = [simulation.runUntil(2), simulation.checkpoint(), simulation.runUntil(1), simulation.runUntil(4)];
    expect(() => say(0, 9, "x")).toThrow(/only between runs/);
    const [early, saved, back, late] = await Promise.allSettled(calls);
    expect(back.reason).toMatchObject({ code: "InvalidArgument", value: 1 });
    early.value.state("left", 1).heard = 99;
    await simulation.close();
    expect([...early.value.column("left", "heard")]).toEqual([2, 99, 0]);
    expect([...late.value.column("left", "heard")]).toEqual([4, 0, 0]);
    expect(late.value.stats.committed).toBe(4);
    expect((await open({ from: saved.value })).simulation.now).toBe(2);
  });

  test("pause ends the run that is under way, and no later one", async () => {
    const { simulation, say, heard } = await open({ workers });
    say(0, 0, "again");
    simulation.pause();
    expect((await simulation.advanceTo(3)).reason).toBe("until");
    for (const wait of [
      () => {},
      async () => expect.poll(() => heard.length, { timeout: 60_000 }).toBeGreaterThan(10),
    ]) {
      const running = simulation.runUntil();
      await wait();
      simulation.pause();
      const { reason, now, state } = await running;
      expect([reason, state("left", 0).heard]).toEqual(["paused", heard.length]);
      expect(now).toBe(Math.max(heard.length - 1, 3));
    }
    expect((await simulation.advanceTo(simulation.now + 50_000)).reason).toBe("until");
    expect(heard.every(([time], index) => time === index)).toBe(true);
  });

  test("closing, disposing and aborting end a run, and every later call says why", async () => {
    const controller = new AbortController();
    for (const [end, code] of [
      [(simulation) => simulation.close(), "Closed"],
      [(simulation) => simulation[Symbol.asyncDispose](), "Closed"],
      [() => controller.abort(), "Aborted"],
    ]) {
      const { simulation, say, heard } = await open({ workers, signal: controller.signal });
      say(0, 0, "again");
      const calls = Promise.allSettled([simulation.runUntil(), simulation.checkpoint()]);
      await expect.poll(() => heard.length, { timeout: 60_000 }).toBeGreaterThan(0);
      await end(simulation);
      const count = heard.length;
      expect((await calls).map(({ reason }) => reason.code)).toEqual([code, code]);
      await expect(simulation.runUntil()).rejects.toMatchObject({ code });
      expect(() => say(0, 1e9, "x")).toThrow(expect.objectContaining({ code }));
      await setImmediate();
      expect(heard.length).toBe(count);
    }
    await expect(open({ workers, signal: controller.signal })).rejects.toMatchObject({ code: "Aborted" });
  });

  test("onOutput may close the simulation, and wait for that", async () => {
    const { simulation, say } = await open({ workers, onOutput: () => simulation.close() });
    say(0, 0, "again");
    await expect(simulation.runUntil()).rejects.toMatchObject({ code: "Closed" });
  });

  test("after a handler's error, every call gives that error", async () => {
    const { simulation, say } = await open({ workers });
    say(3, 1, "throw");
    const error = await simulation.runUntil(5).catch((error) => error);
    expect(error).toMatchObject({ code: "HandlerFailed", process: 3, time: 1 });
    await expect(simulation.checkpoint()).rejects.toBe(error);
  });
});

test("id and locate are each other's reverse, past a kind with no processes", async () => {
  const { simulation } = await open({});
  expect([simulation.id("left", 2), simulation.id("right", 0)]).toEqual([2, 3]);
  expect(simulation.locate(3)).toEqual({ kind: "right", index: 0 });
  expect(() => simulation.id("none", 0)).toThrow(/there are 0/);
  expect(() => simulation.locate(6)).toThrow(/there are 6/);
});

test("a far-off injection does not make a simulation remember every later one", async () => {
  const { simulation, say } = await open({ workers: 1 });
  say(0, 1e9, "far");
  const size = (await simulation.checkpoint()).length;
  for (let time = 0; time < 500; time++) {
    say(0, time, "near");
    await simulation.advanceTo(time + 1);
  }
  expect((await simulation.checkpoint()).length).toBeLessThan(size + 200);
});

test("threads share one copy of a typed array in the parameters, also after a checkpoint", async () => {
  const table = Int32Array.of(1);
  const first = await open({ workers: 2, params: { deep: { table } }, checkPurity: false }, sharers);
  table[0] = 2;
  const second = await open({ workers: 2, from: await first.simulation.checkpoint(), checkPurity: false }, sharers);
  for (const { simulation } of [first, second]) {
    simulation.inject(0, 1, "write");
    await simulation.advanceTo(2);
    simulation.inject(1, 2, "read");
    const [writer, reader] = (await simulation.runUntil(3)).states("sharer");
    expect([reader.seen, reader.thread === writer.thread, table[0]]).toEqual([101, false, 2]);
  }
});

test("a loop of runs does not pile up the shared copies of its parameters", async () => {
  const params = { deep: { table: new Int32Array(2 ** 22) } };
  const before = process.memoryUsage.rss();
  let peak = 0;
  for (let run = 0; run < 80; run++) {
    await simulate(sharers, { params, workers: 1 });
    peak = Math.max(peak, process.memoryUsage.rss() - before);
  }
  expect(peak).toBeLessThan(50 * params.deep.table.byteLength);
});
