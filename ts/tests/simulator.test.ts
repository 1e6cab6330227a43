import { execFileSync } from "node:child_process";
import seedrandom from "seedrandom";
import { simulate, start } from "tidewarp";
import { Simulator } from "tidewarp/testing";
import { expect, test } from "vitest";
import { firstDifference } from "../model/difference.ts";
import { drawParams, kinds, scramble } from "./models/scramble.js";

// A world does not run `commit`.
const ways = kinds.filter((kind) => !kind.endsWith("Commit"));
const statesOf = (source) => ways.map((kind) => source.states(kind));
const justAfter = (time) => time * (1 + Number.EPSILON);

test("a world ends with the states and outputs that simulate gives", async () => {
  for (let seed = 0; seed < 12; seed++) {
    const counts = Object.fromEntries(ways.map((kind, index) => [kind, 1 + ((seed + index) % 2)]));
    const params = { ...drawParams(seedrandom(`world ${seed}`)), counts, stops: 0, throws: 0, ballast: 8, events: 1 };
    const outputs = [];
    const onOutput = (row) => void outputs.push(row);
    const result = await simulate(scramble, { seed, params, until: justAfter(8), workers: 1, onOutput });
    const world = Simulator.make(scramble, { seed, params, cascadeLimit: 1e6 }).advance(3).advanceToNext().advanceTo(8);
    expect(firstDifference(statesOf(result), statesOf(world), `seed ${seed}`)).toBeUndefined();
    expect(world.outputs).toEqual(outputs);
    expect(world.trace.filter(({ outcome }) => /Fired|Delivered/.test(outcome))).toHaveLength(result.stats.committed);
  }
});

test("send is a live simulation's inject", async () => {
  const options = { params: { counts: { nested: 3, wide: 3 } } };
  const payload = { token: 5, weight: 1, spare: false };
  const simulation = await start(scramble, { ...options, workers: 1 });
  await simulation.inject(4, 2.5, "hop", payload);
  const result = await simulation.runUntil(justAfter(8));
  await simulation.close();
  const before = Simulator.make(scramble, options).advance(2.5);
  expect(statesOf(before.send(4, "hop", payload).advanceTo(8))).toEqual(statesOf(result));
  expect(statesOf(before.advanceTo(8))).not.toEqual(statesOf(result));
});

test.each(kinds)("an old world of %s states stays valid", (kind) => {
  const old = Simulator.make(scramble, { params: { counts: { [kind]: 4 }, timers: 0.5 } }).advance(3);
  const view = (world) => structuredClone([world.now, world.states(kind), world.armed, world.outputs, world.trace]);
  const [before, future] = [view(old), view(old.advance(6))];
  old.send(0, "ring", { token: 1 }).fireTimer(0, "a").advance(9);
  expect(future[1]).not.toEqual(before[1]);
  expect(view(old)).toEqual(before);
  expect(view(old.advance(2).advance(4)).slice(0, 4)).toEqual(future.slice(0, 4));
});

test("worlds run where there is no WebAssembly", () => {
  const program = `
    delete globalThis.WebAssembly;
    const { Simulator } = await import("tidewarp/testing");
    const { charts } = await import("./models/charts.js");
    const { createMachine } = await import("xstate");
    const worlds = [Simulator.make(charts), Simulator.make(createMachine({ after: { 1: {} } }))];
    console.log(worlds.map((world) => world.advance(2).trace.some(({ outcome }) => outcome === "Fired")).join());`;
  const options = { cwd: new URL(".", import.meta.url), encoding: "utf8" };
  expect(execFileSync(process.execPath, ["--input-type=module", "--eval", program], options)).toBe("true,true\n");
});
