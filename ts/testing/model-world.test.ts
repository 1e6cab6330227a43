import { expect, test, vi } from "vitest";
import { defineModel, value } from "../index.ts";
import { Simulator } from "./index.ts";

const failure = (code, details = {}) => expect.objectContaining({ name: "TidewarpError", code, ...details });
const commit = vi.fn();
const model = defineModel({ events: { ring: {}, keep: { list: value() }, spin: {}, halt: {}, fail: {} } }).process(
  "clock",
  {
    count: 2,
    init(ctx) {
      ctx.arm("alarm", 10 + ctx.index, "ring");
      ctx.arm(7, 20, "halt");
      return { rangAt: [], kept: null };
    },
    on: {
      ring: (state, _, ctx) => ctx.output(state.rangAt.push(ctx.now)),
      keep: (state, { list }) => void (state.kept = list),
      spin: (_state, _event, ctx) => ctx.arm("again", 0, "spin"),
      halt: (_state, _event, ctx) => ctx.stop(),
      fail(state) {
        state.rangAt.push(NaN);
        throw new Error("broken");
      },
    },
    commit: { ring: commit },
  },
);
const world = Simulator.make(model);

test("timers are listed in firing order, and an advance includes its target", () => {
  expect(world.armed.slice(0, 3)).toEqual([
    { path: "alarm", deadline: 10, process: 0 },
    { path: "alarm", deadline: 11, process: 1 },
    { path: "7", deadline: 20, process: 0 },
  ]);
  expect(world.advance(10).trace).toEqual([
    { operation: "advance", outcome: "Fired", at: 10, timer: "alarm", process: 0, event: "ring", outputs: [1] },
  ]);
  expect(commit).not.toHaveBeenCalled();
});

test("a timer fired early runs now and only once", () => {
  const early = world.advance(3).fireTimer(1, "alarm");
  expect(
    early
      .advance(10)
      .states("clock")
      .map(({ rangAt }) => rangAt),
  ).toEqual([[10], [3]]);
  expect(early.fireTimer(1, "alarm").trace.at(-1)).toMatchObject({ outcome: "Stale", reason: "NotArmed" });
  expect(early.fireTimer(0, 7).trace.at(-2)).toMatchObject({ outcome: "Fired", timer: "7" });
});

test("a timer named 8.5 does not answer to 5", () => {
  const numbered = defineModel({ events: { ring: {} } }).process("clock", {
    count: 1,
    init: (ctx) => (ctx.arm(8.5, 1, "ring"), {}),
    on: { ring() {} },
  });
  const outcomeOf = (name) => Simulator.make(numbered).fireTimer(0, name).trace.at(-1).outcome;
  expect([5, "5", 8.5].map(outcomeOf)).toEqual(["Stale", "Stale", "Fired"]);
});

test("stop ends an advance at its event, and the next advance goes on", () => {
  const stopped = world.advance(100);
  expect([stopped.now, stopped.trace.at(-1).outcome, stopped.armed.length]).toEqual([20, "Stopped", 1]);
  expect(stopped.advance(100).advance(5).now).toBe(25);
});

test("neither a payload nor a state that was read is shared with the world", () => {
  const list = [1];
  const next = world.send(0, "keep", { list });
  list.push(2);
  next.state("clock", 0).kept.push(3);
  expect(next.state("clock", 0).kept).toEqual([1]);
});

test("a fault is named and leaves the world as it was", () => {
  expect(() => world.send(1, "fail")).toThrow(
    failure("HandlerFailed", { process: 1, type: "fail", operation: "send" }),
  );
  expect(world.state("clock", 1).rangAt).toEqual([]);
  expect(() => world.send(0, "spin").advance(0)).toThrow(
    failure("CascadeLimitExceeded", { chart: "clock", limit: 256 }),
  );
  expect(() => world.send(2, "ring")).toThrow(failure("InvalidSend", { value: 2 }));
  expect(() => world.send(0, "rung")).toThrow(failure("InvalidSend", { value: "rung" }));
  expect(() => world.fireTimer("alarm")).toThrow(failure("InvalidArgument", { value: "alarm" }));
  expect(() => Simulator.make(model, { startAt: 5 })).toThrow(failure("InvalidOption", { value: "startAt" }));
});
