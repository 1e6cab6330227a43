import seedrandom from "seedrandom";
import { defineModel, value } from "tidewarp";
import { simulateSequentially, Warp } from "tidewarp/testing";
import { expect, test } from "vitest";
import { firstDifference } from "../model/difference.ts";
import { drawParams, scramble } from "../tests/models/scramble.js";
import { observe } from "../tests/modes.ts";

/** Each `add` is passed on to the next cell 5 later: its own amount, or with `total` the cell's total. */
const chain = defineModel({
  params: { cells: 2, total: true },
  events: { add: { amount: "i32" }, note: { body: value() }, stop: {}, fail: {} },
}).process("cell", {
  count: (params) => params.cells,
  init: () => ({ total: 0 }),
  on: {
    add(state, { amount }, ctx) {
      state.total += amount;
      ctx.output(state.total);
      if (ctx.index + 1 < ctx.params.cells && amount !== 0)
        ctx.send(ctx.self + 1, 5, amount < 0 ? "stop" : "add", { amount: ctx.params.total ? state.total : amount });
    },
    note: (_state, event, ctx) => ctx.send(1, 1, "note", event),
    stop: (_state, _event, ctx) => ctx.stop(),
    fail(state) {
      if (state.total === 0) throw new Error("empty");
    },
  },
});

function ranAhead(options) {
  const warp = Warp.make(chain, { cancellation: "aggressive", ...options });
  warp.inject(0, 20, "add", { amount: 1 });
  warp.step(0);
  return warp;
}

function during(warp, act) {
  const { length } = warp.trace;
  act();
  return warp.trace.slice(length).map(({ kind, message }) => `${kind} ${message.anti ? "-" : ""}${message.time}`);
}

const thrownBy = (act) => {
  try {
    act();
  } catch (error) {
    return error;
  }
};

test("a message is held until it is delivered, and holds GVT back", () => {
  const warp = ranAhead();
  expect(warp.inFlight).toMatchObject([{ time: 25, sentAt: 20, sender: 0, target: 1, payload: { amount: 1 } }]);
  expect(warp.step(1)).toBeUndefined();
  expect(warp.outputs).toEqual([]);
  expect(during(warp, () => expect(warp.collect()).toBe(25))).toEqual(["committed 20"]);
  expect(warp.outputs).toEqual([{ row: 1, time: 20, id: 0 }]);
  const [message] = warp.inFlight;
  warp.deliver(message);
  expect(warp.pending(1)).toEqual([message]);
  expect(warp.step(1)).toBe(message);
  expect([warp.collect(), warp.finished]).toEqual([Infinity, true]);
});

test("an anti-message takes along a twin that is still in flight", () => {
  const warp = ranAhead();
  warp.inject(0, 10, "add", { amount: 0 });
  expect(during(warp, () => warp.step(0))).toEqual(["straggler 10", "rolledBack 20", "antiMessage -25", "ran 10"]);
  expect(during(warp, () => warp.deliver(warp.inFlight[1]))).toEqual([
    "delivered 25",
    "delivered -25",
    "annihilated 25",
  ]);
  expect(warp.inFlight).toEqual([]);
});

test.each([
  [false, ["ran 20", "matched 25"]],
  [true, ["ran 20", "antiMessage -25", "sent 25"]],
])("lazy cancellation, where the straggler changes the send: %s", (total, again) => {
  const warp = ranAhead({ cancellation: "lazy", params: { total } });
  warp.inject(0, 10, "add", { amount: 7 });
  expect(during(warp, () => warp.step(0))).toEqual([
    "straggler 10",
    "rolledBack 20",
    "withheld 25",
    "ran 10",
    "sent 15",
  ]);
  expect(during(warp, () => warp.step(0))).toEqual(again);
});

test("undoing an event keeps the outputs of a live one with the same key", () => {
  const relay = defineModel({ events: { pass: {}, mute: {} } }).process("cell", {
    count: 3,
    init: () => ({ muted: false }),
    on: {
      mute: (state) => void (state.muted = true),
      pass(state, _event, ctx) {
        if (ctx.self === 2) ctx.output("arrived");
        else if (!state.muted) ctx.send(ctx.self + 1, 5, "pass");
      },
    },
  });
  const warp = Warp.make(relay, { cancellation: "lazy" });
  const step = (...ids) => {
    for (const id of ids) {
      warp.step(id);
      for (const message of warp.inFlight) warp.deliver(message);
    }
  };
  warp.inject(1, 25, "pass");
  step(1, 2);
  // A straggler at the same time sends a second event with the key of the first, which is withheld and stands.
  warp.inject(0, 20, "pass");
  step(0, 1, 2);
  warp.inject(0, 10, "mute");
  step(0, 0, 1);
  expect(warp.collect()).toBe(Infinity);
  const atTheEnd = warp.trace.filter(({ message }) => message.time === 30).map(({ kind }) => kind);
  expect(atTheEnd.filter((kind) => /ran|rolledBack/.test(kind))).toEqual(["ran", "ran", "rolledBack"]);
  expect(warp.outputs).toEqual([{ row: "arrived", time: 30, id: 2 }]);
});

test("collect stops at a limit, and nothing can be injected behind GVT", () => {
  const warp = ranAhead();
  expect([warp.collect(12), warp.collect(3), warp.gvt]).toEqual([12, 12, 12]);
  expect(() => warp.inject(0, 11, "add", { amount: 1 })).toThrow("GVT is 12");
  warp.inject(0, 12, "add", { amount: 2 });
  expect(warp.collect()).toBe(12);
  expect(warp.step(0).time).toBe(12);
  expect(warp.state("cell", 0)).toEqual({ total: 2 });
});

test("an exception counts only if its event commits", () => {
  const [saved, doomed] = [1, 2].map(() => Warp.make(chain, { params: { cells: 1 } }));
  for (const warp of [saved, doomed]) {
    warp.inject(0, 10, "fail");
    warp.step(0);
  }
  saved.inject(0, 5, "add", { amount: 1 });
  while (saved.step(0));
  expect(saved.collect()).toBe(Infinity);
  expect(thrownBy(() => doomed.collect())).toMatchObject({ code: "HandlerFailed", time: 10 });
});

test("a stop that commits undoes what ran after it", () => {
  const warp = Warp.make(chain);
  warp.inject(0, 10, "add", { amount: -1 });
  warp.inject(0, 30, "add", { amount: 1 });
  while (warp.step(0));
  warp.deliver(warp.inFlight[0]);
  warp.step(1);
  expect([warp.collect(), warp.finished]).toEqual([15, true]);
  expect(warp.state("cell", 0)).toEqual({ total: -1 });
});

test("a process waits 1,024 events ahead of GVT, until a collection makes room", () => {
  const warp = Warp.make(chain, { params: { cells: 1 } });
  for (let time = 0; time < 1030; time++) warp.inject(0, time, "add", { amount: 1 });
  const totals = [1, 2].map(() => {
    while (warp.step(0));
    warp.collect();
    return warp.state("cell", 0).total;
  });
  expect(totals).toEqual([1024, 1030]);
});

test("a message in flight shows its plain data", () => {
  const warp = Warp.make(chain);
  const body = new Map([["\ud800", Array.from({ length: 500 }, (_, index) => index)]]);
  warp.inject(0, 1, "note", { body });
  warp.step(0);
  expect(warp.inFlight[0].payload).toEqual({ body });
});

test("bad calls are refused, and the run goes on", () => {
  const warp = ranAhead();
  const codes = [
    () => Warp.make(chain, { workers: 2 }),
    () => Warp.make(chain, { cancellation: "eager" }),
    () => Warp.make(chain, { params: { cells: 65 } }),
    () => warp.step(2),
    () => warp.deliver(undefined),
    () => warp.collect(NaN),
    () => warp.inject(0, "5", "stop"),
    () => warp.inject(0, 5, "add", { amount: 0.5 }),
  ].map((act) => thrownBy(act)?.code.replace("Invalid", ""));
  expect(codes).toEqual(["Option", "Option", "Model", "Argument", "Argument", "Argument", "Send", "Send"]);
  expect(warp.collect()).toBe(25);
  warp.close();
  expect(thrownBy(() => warp.step(0)).code).toBe("Closed");
  expect(Warp.make(chain, { params: { cells: 0 } }).finished).toBe(true);
  expect(Warp.make(chain, { params: { cells: 64 } }).collect()).toBe(Infinity);
});

test("any order of steps, deliveries and collections gives the sequential result", async () => {
  const kinds = new Set();
  for (let seed = 0; seed < Number(process.env.SEEDS ?? 16); seed++) {
    const random = seedrandom(`warp ${seed}`);
    const params = { ...drawParams(random), ballast: 8, events: 1, stops: seed % 3 ? 0 : 0.02 };
    const options = { until: 3, seed, params };
    const { seen } = await observe(simulateSequentially, scramble, options);
    const warp = Warp.make(scramble, { ...options, cancellation: seed % 2 ? "lazy" : "aggressive" });
    const count = Object.values(params.counts).reduce((sum, each) => sum + each);
    const error = thrownBy(() => {
      for (let moves = 0; !warp.finished; moves++) {
        if (moves > 100_000) throw new Error(`Stuck at GVT ${warp.gvt}`);
        const [draw, { inFlight }] = [random(), warp];
        if (draw < 0.01) warp.collect();
        else if (draw < inFlight.length / 12) warp.deliver(inFlight[Math.floor(random() * inFlight.length)]);
        else warp.step(Math.floor(random() * count));
      }
    });
    expect(error?.message, `seed ${seed} ${error?.stack}`).toBe(seen.error?.message);
    const outputs = warp.outputs.map(({ row, time, id }) => [row, time, id]);
    expect(firstDifference(seen.outputs, outputs, `seed ${seed}`)).toBeUndefined();
    if (error === undefined) {
      const states = scramble.kinds.map(({ name }, kind) =>
        seen.states[kind].map((_, index) => warp.state(name, index)),
      );
      expect(firstDifference(seen.states, states, `seed ${seed}`)).toBeUndefined();
      expect(warp.trace.filter(({ kind }) => kind === "committed")).toHaveLength(seen.committed);
    }
    for (const { kind } of warp.trace) kinds.add(kind);
    warp.close();
  }
  for (const kind of ["straggler", "rolledBack", "antiMessage", "annihilated", "matched"])
    expect(kinds).toContain(kind);
});
