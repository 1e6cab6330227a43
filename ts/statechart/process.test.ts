import { expect, test } from "vitest";
import { assign, createMachine, emit, spawnChild } from "xstate";
import { defineModel } from "../index.ts";
import { simulateSequentially, Simulator } from "../testing/index.ts";
import { withChart } from "./index.ts";

const failure = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });
const base = defineModel({ events: { knock: { times: "u32" }, other: {} } });
const door = createMachine({
  context: {},
  initial: "Shut",
  states: {
    Shut: { on: { knock: { target: "Open", actions: assign({ heard: ({ event }) => event }) } } },
    Open: { after: { Linger: { target: "Shut", actions: ["creak", emit({ type: "shut" })] } }, on: { knock: "Shut" } },
  },
});
const host = (machine, definition) =>
  withChart(base, "chart", machine, { count: 1, timers: { Linger: "2 s" }, ...definition });

test("a model's event reaches the chart with its sender, and the chart's timers are the process's", () => {
  const world = Simulator.make(host(door)).send(0, "knock", { times: 3 });
  expect(world.state("chart", 0)).toMatchObject({
    value: "Open",
    context: { heard: { type: "knock", sender: -1, times: 3 } },
  });
  expect(world.armed).toEqual([{ path: "Open.Linger", deadline: 2000, process: 0 }]);
  expect(world.fireTimer(0, "Linger").state("chart", 0).value).toBe("Shut");
  expect(world.send(0, "knock", { times: 1 }).armed).toEqual([]);
  expect(() => world.send(0, "other")).toThrow(failure("InvalidSend", /no handler for "other"/));
});

test("a delay of 8.5 is one segment of its timer's path in a process too", () => {
  const states = { A: { after: { 8.5: {} } }, 8: { after: { 5: {} } } };
  const world = Simulator.make(host(createMachine({ type: "parallel", states })));
  expect(["5", "A.8.5"].map((name) => world.fireTimer(0, name).trace.at(-1).timer)).toEqual(["8.5", "A.8.5"]);
});

test("stand-ins run in place of named and emitted actions, and a translation may drop an event", () => {
  const actions = {
    creak: (_, ctx) => ctx.output(ctx.now),
    "xstate.emit": ({ params }, ctx) => ctx.output(params.event.type),
  };
  const on = { knock: ({ times }) => (times > 1 ? { type: "knock" } : undefined) };
  const world = Simulator.make(host(door, { actions, on }));
  expect(world.send(0, "knock", { times: 1 }).armed).toEqual([]);
  expect(world.send(0, "knock", { times: 2 }).advance(2000).outputs).toEqual([2000, "shut"]);
});

test("a model may have several kinds of chart", () => {
  const timed = (delay) => createMachine({ initial: "A", states: { A: { after: { [delay]: "B" } }, B: {} } });
  const result = simulateSequentially(withChart(host(timed(5)), "slow", timed(50), { count: 2 }), { until: 10 });
  expect([...result.states("chart"), ...result.states("slow")].map(({ value }) => value)).toEqual(["B", "A", "A"]);
});

test("a misspelt name or an unbound delay is refused at once", () => {
  expect(() => host(door, { actions: { creek() {} } })).toThrow(failure("InvalidModel", /creek.*creak/));
  expect(() => host(door, { actors: { fetch() {} } })).toThrow(failure("InvalidModel", /fetch/));
  expect(() => host(door, { on: { knok() {} } })).toThrow(failure("InvalidModel", /knok/));
  expect(() => host(door, { timer: {} })).toThrow(failure("InvalidModel", /timer/));
  expect(() => host(door, { timers: {} })).toThrow(failure("InvalidOption", /Linger/));
});

test("what a process cannot save is named", () => {
  const run = (config) => () => simulateSequentially(host(createMachine(config)));
  expect(run({ context: { since: new Date(0) } })).toThrow(failure("NotPlainData", /context\.since/));
  expect(run({ entry: spawnChild(createMachine({}), { id: "loose" }) })).toThrow(
    failure("InvalidModel", /loose.*inline/),
  );
});
