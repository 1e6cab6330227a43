import { afterEach, describe, expect, test, vi } from "vitest";
import {
  assign,
  cancel,
  createActor,
  createMachine,
  emit,
  enqueueActions,
  fromCallback,
  fromPromise,
  fromTransition,
  log,
  raise,
  sendParent,
  sendTo,
  setup,
  SimulatedClock,
} from "xstate";
import { occurrenceOf } from "../statechart/index.ts";
import { Simulator } from "./index.ts";

const failure = (code, details = {}, message = /./) =>
  expect.objectContaining({ name: "TidewarpError", code, ...details, message: expect.stringMatching(message) });
const paths = (world) => world.armed.map(({ path }) => path);
const fired = (world) => world.trace.filter(({ outcome }) => outcome === "Fired").map(({ timer, at }) => [timer, at]);
const waiting = (delay, more = {}) => ({
  initial: "Waiting",
  states: { Waiting: { after: { [delay]: "Done" } }, Done: { type: "final" } },
  ...more,
});

function region(side, delay) {
  return {
    initial: `${side}Waiting`,
    states: { [`${side}Waiting`]: { after: { [delay]: `${side}Done` } }, [`${side}Done`]: {} },
  };
}

afterEach(() => vi.unstubAllGlobals());

describe.each([
  ["one name", "Deadline", "Deadline", {}],
  [
    "named occurrences",
    "LeftDeadline",
    "RightDeadline",
    { LeftDeadline: occurrenceOf("Deadline"), RightDeadline: occurrenceOf("Deadline") },
  ],
])("two regions that wait 5 seconds, under %s", (_, leftName, rightName, delays) => {
  const machine = createMachine(
    { id: "both", type: "parallel", states: { Left: region("Left", leftName), Right: region("Right", rightName) } },
    { delays },
  );
  const world = Simulator.make(machine, { timers: { Deadline: "5 seconds" } });
  const [left, right] = [`Left.LeftWaiting.${leftName}`, `Right.RightWaiting.${rightName}`];

  test("4 seconds is a Noop that moves the clock; 1 more fires both in arming order", () => {
    const early = world.advance("4 seconds");
    expect(early.now).toBe(4000);
    expect(early.trace).toEqual([{ operation: "advance", outcome: "Noop", at: 4000 }]);
    const due = early.advance("1 second");
    expect(due.trace.slice(1)).toEqual(
      [left, right].map((timer) => ({ operation: "advance", outcome: "Fired", at: 5000, timer })),
    );
    expect(due.snapshot.value).toEqual({ Left: "LeftDone", Right: "RightDone" });
    expect(due.armed).toEqual([]);
    expect(world.now).toBe(0);
    expect(early.armed).toEqual([left, right].map((path) => ({ path, deadline: 5000 })));
    expect(early.snapshot.matches({ Left: "LeftWaiting" })).toBe(true);
  });

  test("firing one leaves the other armed and the clock still; firing it again is stale", () => {
    const once = world.fireTimer(right);
    expect([once.now, paths(once), once.snapshot.value]).toEqual([
      0,
      [left],
      { Left: "LeftWaiting", Right: "RightDone" },
    ]);
    const twice = once.fireTimer(right);
    expect(twice.trace.at(-1)).toEqual({
      operation: "fireTimer",
      outcome: "Stale",
      reason: "NotArmed",
      at: 0,
      timer: right,
    });
    expect([twice.now, twice.armed, twice.snapshot]).toEqual([0, once.armed, once.snapshot]);
    expect(fired(twice.advance("1 minute"))).toEqual([
      [right, 0],
      [left, 5000],
    ]);
  });

  test("the bare name is ambiguous until within, or an earlier firing, settles it", () => {
    expect(() => world.fireTimer("Deadline")).toThrow(failure("AmbiguousInjection", { slots: [left, right] }));
    expect(paths(world.fireTimer("Deadline", { within: "Right" }))).toEqual([left]);
    expect(paths(world.fireTimer("Deadline", { within: "Left.LeftWaiting" }).fireTimer("Deadline"))).toEqual([]);
  });

  test("only whole segments match", () => {
    for (const next of [
      world.fireTimer("line"),
      world.fireTimer("Waiting.Deadline"),
      world.fireTimer("Deadline", { within: "Righ" }),
    ])
      expect(next.trace.at(-1).outcome).toBe("Stale");
  });

  test("a leading dot picks a timer whose whole path ends another's", () => {
    const waiting = { after: { 5: {} } };
    const nested = Simulator.make(
      createMachine({ type: "parallel", states: { A: waiting, B: { initial: "A", states: { A: waiting } } } }),
    );
    expect(() => nested.fireTimer("A.5")).toThrow(failure("AmbiguousInjection", { slots: ["A.5", "B.A.5"] }));
    expect(paths(nested.fireTimer(".A.5"))).toEqual(["B.A.5"]);
    expect(nested.fireTimer(".5").trace.at(-1).outcome).toBe("Stale");
  });

  test("an unbound definition fails in make", () => {
    expect(() => Simulator.make(machine)).toThrow(failure("InvalidOption", { value: "Deadline", chart: "both" }));
  });

  test("an ordinary actor runs the same chart", () => {
    const clock = new SimulatedClock();
    const actor = createActor(machine.provide({ delays: { Deadline: 70 } }), { clock }).start();
    clock.increment(69);
    expect(actor.getSnapshot().value.Right).toBe("RightWaiting");
    clock.increment(1);
    expect(actor.getSnapshot().value.Right).toBe("RightDone");
  });
});

describe("the clock", () => {
  const chain = createMachine({
    initial: "A",
    states: { A: { after: { 1000: "B" } }, B: { after: { 1000: "C" } }, C: {} },
  });

  test("a timer armed on the way fires at its own time, however the advance is cut", () => {
    const world = Simulator.make(chain);
    for (const first of [0, 1, 999, 1000, 1500, 2000])
      expect(fired(world.advance(first).advance(2000 - first))).toEqual([
        ["A.1000", 1000],
        ["B.1000", 2000],
      ]);
  });

  test("firing a timer by name does what reaching its deadline does", () => {
    const ring = { target: "B", actions: ["ring", assign({ heard: ({ event }) => event.type })] };
    const states = { A: { after: { 1000: ring, 3000: "C" } }, B: { after: { 500: "C" } }, C: {} };
    const machine = createMachine({ context: {}, initial: "A", states });
    const reached = Simulator.make(machine).advance(1000);
    const named = Simulator.make(machine, { startAt: 1000 }).fireTimer("A.1000");
    expect(named.trace).toEqual([{ ...reached.trace[0], operation: "fireTimer", actions: [{ type: "ring" }] }]);
    expect(named.snapshot).toMatchObject({ value: "B", context: reached.snapshot.context });
    for (const { armed } of [reached, named]) expect(armed).toEqual([{ path: "B.500", deadline: 1500 }]);
  });

  test("a world with no timer stays so when a later one arms one", () => {
    const idle = Simulator.make(
      createMachine({ on: { go: { actions: raise({ type: "x" }, { delay: 5, id: "x" }) } } }),
    );
    expect(paths(idle.send({ type: "go" }))).toEqual(["x"]);
    expect(idle.armed).toEqual([]);
    expect(fired(idle.send({ type: "go" }).advance(5))).toEqual([["x", 5]]);
  });

  test("fractions of a millisecond count", () => {
    const world = Simulator.make(createMachine(waiting(16.99)));
    expect(world.advance(16).snapshot.value).toBe("Waiting");
    expect(world.advance(16.99).snapshot.value).toBe("Done");
  });

  test("the point in a delay of 8.5 does not divide its path", () => {
    const child = createMachine({ type: "parallel", states: { A: { after: { 8.5: {} } }, 8: { after: { 5: {} } } } });
    for (const [machine, above] of [
      [child, ""],
      [createMachine({ invoke: { id: "child", src: child } }), "child."],
    ]) {
      const world = Simulator.make(machine);
      const firedBy = (name, within) => fired(world.fireTimer(name, { within })).map(([path]) => path);
      expect([firedBy("5"), firedBy("5", "8")]).toEqual([[`${above}8.5`], [`${above}8.5`]]);
      expect([firedBy("A.8.5"), firedBy("8.5", "A")]).toEqual([[`${above}A.8.5`], [`${above}A.8.5`]]);
      expect([firedBy("5", "A"), firedBy("A.8.5", "8")]).toEqual([[], []]);
    }
  });

  test("advanceToNext goes one deadline at a time, and nowhere when none is left", () => {
    const second = Simulator.make(chain).advanceToNext().advanceToNext();
    expect(fired(second)).toEqual([
      ["A.1000", 1000],
      ["B.1000", 2000],
    ]);
    expect(second.advanceToNext().trace.at(-1)).toEqual({ operation: "advanceToNext", outcome: "Noop", at: 2000 });
    expect(Simulator.make(chain).advance(10).fireTimer("1000").advanceToNext().now).toBe(1010);
  });

  test.each([
    ["5 seconds", 5000],
    ["90 days", 7_776_000_000],
    ["1.5h", 5_400_000],
    [" 2 Minutes ", 120_000],
    ["1.1s", 1100],
    ["250", 250],
    [0, 0],
  ])("%j is %d ms", (duration, now) => {
    expect(Simulator.make(chain).advance(duration).now).toBe(now);
  });

  test.each(["soon", "", "5 secnds", "1h 30m", "-5s", -1, NaN, Infinity, undefined, null])(
    "%j is no duration",
    (duration) => {
      expect(() => Simulator.make(chain).advance(duration)).toThrow(
        failure("InvalidArgument", { value: duration }, /duration/),
      );
    },
  );

  test("instants are numbers, dates or ISO strings, and never in the past", () => {
    const start = Date.UTC(2030, 0, 1);
    for (const startAt of [start, new Date(start), "2030-01-01", "2030-01-01T01:00:00+01:00"]) {
      const world = Simulator.make(chain, { startAt });
      expect(world.armed).toEqual([{ path: "A.1000", deadline: start + 1000 }]);
      expect(world.advanceTo("2030-01-01T00:00:01Z").snapshot.value).toBe("B");
      expect(() => world.advanceTo(start - 1)).toThrow(failure("InvalidArgument", {}, /in the past/));
    }
    for (const startAt of ["5 seconds", "2030-01-01T09:00", "2030-13-01", "2030-02-30", new Date(NaN), Infinity])
      expect(() => Simulator.make(chain, { startAt })).toThrow(failure("InvalidOption", {}, /startAt/));
  });

  test("timers with no delay fire in arming order when an event is sent among them", () => {
    const later = (type) => raise({ type }, { delay: 0 });
    const machine = createMachine({
      entry: [later("a"), later("b")],
      on: { a: { actions: later("c") }, poke: { actions: later("d") } },
    });
    expect(paths(Simulator.make(machine).fireTimer("a").send({ type: "poke" }))).toEqual(["b", "c", "d"]);
  });
});

describe("cascades", () => {
  const beating = (delay) =>
    createMachine({
      id: "heart",
      initial: "Beat",
      states: { Beat: { after: { [delay]: { target: "Beat", reenter: true } } } },
    });

  test("a self-arming zero delay stops at 256 and leaves the world usable", () => {
    const world = Simulator.make(beating(0));
    expect(() => world.advance(1)).toThrow(
      failure("CascadeLimitExceeded", { chart: "heart", limit: 256, operation: "advance" }, /Beat\.0.*cascadeLimit/),
    );
    expect(fired(world.fireTimer("0"))).toEqual([["Beat.0", 0]]);
  });

  test("a heartbeat fires 3,600 times an hour once the limit allows exactly that", () => {
    expect(fired(Simulator.make(beating(1000), { cascadeLimit: 3600 }).advance("1 hour"))).toHaveLength(3600);
    expect(() => Simulator.make(beating(1000), { cascadeLimit: 3599 }).advance("1 hour")).toThrow(
      failure("CascadeLimitExceeded"),
    );
  });

  test("an eventless cycle is named, at the start, after an event and inside a child", () => {
    const states = { Idle: { on: { go: "Ping" } }, Ping: { always: "Pong" }, Pong: { always: "Ping" } };
    const cycle = (operation) =>
      failure("CascadeLimitExceeded", { operation }, /^(?=.*Ping \(always\))(?=.*Pong \(always\))(?!.*Idle)/);
    const looping = createMachine({ initial: "Ping", states });
    expect(() => Simulator.make(looping)).toThrow(cycle("make"));
    expect(() => Simulator.make(createMachine({ initial: "Idle", states })).send({ type: "go" })).toThrow(
      cycle("send"),
    );
    expect(() => Simulator.make(createMachine({ invoke: { src: looping, onError: {} } }))).toThrow(cycle("make"));
  });

  test("so is an endless exchange between a parent and its child", () => {
    const child = createMachine({ on: { ping: { actions: sendParent({ type: "pong" }) } } });
    const parent = createMachine({
      invoke: { id: "child", src: child },
      on: { pong: { actions: sendTo("child", { type: "ping" }) } },
    });
    expect(() => Simulator.make(parent).send({ type: "pong" })).toThrow(
      failure("CascadeLimitExceeded", {}, /child \(on ping\)/),
    );
  });

  test("a long eventless loop that ends is no cascade", () => {
    const count = assign({ n: ({ context }) => context.n + 1 });
    const machine = createMachine({
      context: { n: 0 },
      always: { guard: ({ context }) => context.n < 1000, actions: count },
    });
    expect(Simulator.make(machine).snapshot.context.n).toBe(1000);
  });
});

describe("delays", () => {
  test("may depend on context, and a binding overrides the machine's own", () => {
    const machine = createMachine(waiting("Wait", { context: ({ input }) => input }), {
      delays: { Wait: ({ context }) => context.n * 100 },
    });
    const deadline = (timers) => Simulator.make(machine, { input: { n: 3 }, timers }).armed[0].deadline;
    expect([deadline({}), deadline({ Wait: "1s" }), deadline({ Wait: ({ context }) => `${context.n} s` })]).toEqual([
      300, 1000, 3000,
    ]);
  });

  test("a delayed raise outlives its state until it is cancelled", () => {
    const machine = createMachine({
      initial: "A",
      on: { ring: ".Rung", snooze: { actions: cancel("alarm") } },
      states: {
        A: { entry: raise({ type: "ring" }, { delay: "Alarm", id: "alarm" }), on: { leave: "B" } },
        B: {},
        Rung: {},
      },
    });
    const world = Simulator.make(machine, { timers: { Alarm: 50 } }).send({ type: "leave" });
    expect(world.armed).toEqual([{ path: "alarm", deadline: 50 }]);
    expect(world.advance(50).snapshot.value).toBe("Rung");
    expect(world.send({ type: "snooze" }).advance(50).snapshot.value).toBe("B");
  });

  test("an unbound name fails in make wherever it can be seen, and otherwise when it is reached", () => {
    const unbound = failure("InvalidOption", { value: "Later" }, /timers/);
    const later = raise({ type: "x" }, { delay: "Later" });
    for (const state of [
      { after: { Later: {} } },
      { on: { x: { actions: later } } },
      { invoke: { src: createMachine(waiting("Later")) } },
    ])
      expect(() => Simulator.make(createMachine({ initial: "A", states: { A: {}, Unreached: state } }))).toThrow(
        unbound,
      );
    const hidden = Simulator.make(
      createMachine({ on: { go: { actions: enqueueActions(({ enqueue }) => enqueue(later)) } } }),
    );
    expect(() => hidden.send({ type: "go" })).toThrow(unbound);
  });

  test("bad options and bad delays are named", () => {
    const machine = createMachine(waiting("Wait"));
    expect(() => Simulator.make(machine, { timers: { Wait: "-1s" } })).toThrow(
      failure("InvalidOption", {}, /timers\.Wait/),
    );
    expect(() => Simulator.make(machine, { timer: {} })).toThrow(failure("InvalidOption", { value: "timer" }));
    expect(() => Simulator.make(machine, { cascadeLimit: 0 })).toThrow(failure("InvalidOption", {}, /cascadeLimit/));
    expect(() => Simulator.make(machine.provide({ delays: { Wait: () => NaN } }))).toThrow(
      failure("InvalidSend", {}, /Waiting\.Wait/),
    );
    expect(() => Simulator.make(machine.provide({ delays: { Wait: "5 seconds" } }))).toThrow(
      failure("InvalidModel", {}, /Wait/),
    );
    expect(() => Simulator.make(machine.config)).toThrow(failure("InvalidModel", {}, /XState 5 machine/));
    expect(() => Simulator.make(createMachine({})).send("go")).toThrow(failure("InvalidSend", { value: "go" }));
  });
});

describe("actors", () => {
  test("an invoked machine runs on the same clock, is listed by path, and stops with its state", () => {
    vi.stubGlobal("setTimeout", () => expect.unreachable());
    const machine = setup({ actors: { job: createMachine(waiting("Limit", { output: 7 })) } }).createMachine({
      context: {},
      initial: "Working",
      states: {
        Working: {
          invoke: {
            src: "job",
            onDone: { target: "Finished", actions: assign({ result: ({ event }) => event.output }) },
          },
          on: { abort: "Aborted" },
        },
        Finished: {},
        Aborted: {},
      },
    });
    const world = Simulator.make(machine, { timers: { Limit: "5 s" } });
    expect(world.armed).toEqual([{ path: "Working.job.Waiting.Limit", deadline: 5000 }]);
    expect(world.advance("5 s").snapshot).toMatchObject({ value: "Finished", context: { result: 7 } });
    expect(world.fireTimer("Limit", { within: "job" }).snapshot.value).toBe("Finished");
    const aborted = world.send({ type: "abort" });
    expect([aborted.armed, aborted.advance("1 h").snapshot.value]).toEqual([[], "Aborted"]);
  });

  test("each world shows its own children, in the snapshot and in the context", () => {
    const counter = fromTransition((n, event) => (event.type === "add" ? n + 1 : n), 0);
    const machine = createMachine({ context: ({ spawn }) => ({ counter: spawn(counter, { id: "counter" }) }) });
    const before = Simulator.make(machine);
    const after = before.send({ type: "add" }, { to: "counter" });
    expect([after, before].map(({ snapshot }) => snapshot.children.counter.getSnapshot().context)).toEqual([1, 0]);
    expect([after, before].map(({ snapshot }) => snapshot.context.counter.getSnapshot().context)).toEqual([1, 0]);
    expect(JSON.parse(JSON.stringify(after.snapshot)).children.counter.id).toBe("counter");
    expect(() => before.send({ type: "add" }, { to: "other" })).toThrow(failure("InvalidArgument", {}, /counter/));
  });

  test("promises and callbacks are listed, not started, and a test sends their results", () => {
    const started = vi.fn();
    const loader = createMachine({
      initial: "Loading",
      states: {
        Loading: { invoke: { id: "fetch", src: fromPromise(started), input: { page: 2 }, onDone: "Done" } },
        Done: { type: "final" },
      },
    });
    const machine = createMachine({
      initial: "Busy",
      invoke: { id: "socket", src: fromCallback(started) },
      on: { greet: { actions: sendTo("socket", { type: "hello" }) } },
      states: {
        Busy: { invoke: { id: "loader", src: loader, onDone: "Ready", onError: "Broken" } },
        Ready: {},
        Broken: {},
      },
    });
    const world = Simulator.make(machine);
    expect(world.trace).toEqual([
      {
        operation: "make",
        outcome: "Started",
        at: 0,
        notStarted: [
          { id: "socket", path: "socket", input: undefined },
          { id: "fetch", path: "Busy.loader.Loading.fetch", input: { page: 2 } },
        ],
      },
    ]);
    expect(world.send({ type: "xstate.done.actor.fetch", output: 1 }).snapshot.value).toBe("Ready");
    expect(world.send({ type: "xstate.error.actor.fetch", error: "down" }).snapshot.value).toBe("Broken");
    expect(world.send({ type: "greet" }).trace.at(-1).actions).toEqual([
      { type: "xstate.sendTo", params: { to: "socket", event: { type: "hello" } } },
    ]);
    expect(() => world.send({ type: "xstate.error.actor.socket", error: "down" })).toThrow(
      failure("HandlerFailed", { cause: "down" }),
    );
    expect(started).not.toHaveBeenCalled();
  });

  test("a promise's snapshot shows the result that the test sent", () => {
    const world = Simulator.make(
      createMachine({
        context: ({ spawn }) => ({ call: spawn(fromPromise(vi.fn()), { id: "call" }) }),
        on: { "xstate.error.actor.call": {} },
      }),
    );
    const after = (event) => world.send(event).snapshot.context.call.getSnapshot();
    expect(after({ type: "xstate.done.actor.call", output: 1 })).toEqual({ status: "done", output: 1 });
    expect(after({ type: "xstate.error.actor.call", error: "down" })).toEqual({ status: "error", error: "down" });
  });

  test("a result that two children await needs to say which", () => {
    const child = createMachine({
      initial: "A",
      states: { A: { invoke: { id: "call", src: fromPromise(vi.fn()), onDone: "B" } }, B: {} },
    });
    const world = Simulator.make(createMachine({ invoke: ["one", "two"].map((id) => ({ id, src: child })) }));
    const result = { type: "xstate.done.actor.call" };
    expect(() => world.send(result)).toThrow(failure("AmbiguousInjection", { slots: ["one.A.call", "two.A.call"] }));
    expect(
      Object.values(world.send(result, { to: "two" }).snapshot.children).map((ref) => ref.getSnapshot().value),
    ).toEqual(["A", "B"]);
  });
});

describe("effects", () => {
  test("a machine's own actions are listed and not run", () => {
    const charge = vi.fn();
    const actions = [{ type: "charge", params: { cents: 5 } }, log("paid"), emit({ type: "paid" })];
    const world = Simulator.make(createMachine({ on: { pay: { actions } } }, { actions: { charge } })).send({
      type: "pay",
    });
    expect(world.trace).toMatchObject([
      {
        operation: "send",
        outcome: "Delivered",
        event: "pay",
        actions: [
          { type: "charge", params: { cents: 5 } },
          { type: "xstate.log", params: { value: "paid" } },
          { type: "xstate.emit", params: { event: { type: "paid" } } },
        ],
      },
    ]);
    expect(charge).not.toHaveBeenCalled();
  });

  test("an exception comes out with its cause; a child's goes to its parent", () => {
    const cause = new Error("broken");
    const faulty = createMachine({
      after: {
        5: {
          actions: assign(() => {
            throw cause;
          }),
        },
      },
    });
    expect(() => Simulator.make(faulty).advance(5)).toThrow(failure("HandlerFailed", { cause, time: 5, type: "5" }));
    const parent = createMachine({ initial: "A", states: { A: { invoke: { src: faulty, onError: "B" } }, B: {} } });
    expect(Simulator.make(parent).advance(5).snapshot.value).toBe("B");
  });

  test("a context may hold class instances, but changing it in place is refused", () => {
    const push = assign(({ context }) => (context.items.push(1), context));
    const world = Simulator.make(
      createMachine({ context: () => ({ items: [], since: new Date(5) }), on: { push: { actions: push } } }),
    );
    expect(() => world.send({ type: "push" })).toThrow(failure("InvalidState", {}, /in place/));
    expect(world.snapshot.context).toEqual({ items: [], since: new Date(5) });
  });

  test.each([
    ["a Map", ({ jobs }) => jobs.set("b", {})],
    ["a value in a Map", ({ jobs }) => jobs.get("a").tries++],
    ["a Set", ({ seen }) => seen.clear()],
    ["an object with no prototype", ({ byName }) => (byName.a = 1)],
  ])("so is changing %s in place", (_, change) => {
    const context = () => ({ jobs: new Map([["a", { tries: 0 }]]), seen: new Set([1]), byName: Object.create(null) });
    const actions = assign(({ context }) => (change(context), {}));
    const world = Simulator.make(createMachine({ context, on: { change: { actions } } }));
    expect(() => world.send({ type: "change" })).toThrow(failure("InvalidState", {}, /in place/));
    expect(world.snapshot.context).toEqual(context());
  });

  test("a context may hold a module", async () => {
    const module = await import("tidewarp/blocks");
    expect(Simulator.make(createMachine({ context: () => ({ module }) })).snapshot.context.module).toBe(module);
  });

  test("the context factory runs once", () => {
    const context = vi.fn(() => ({}));
    Simulator.make(createMachine(waiting(5, { context })))
      .send({ type: "x" })
      .advance(5);
    expect(context).toHaveBeenCalledTimes(1);
  });
});
