// Seeded random charts, run three ways: by a real XState actor, by a Simulator, and as a process of a model.
import seedrandom from "seedrandom";
import { expect, test, vi } from "vitest";
import { assign, cancel, createActor, createMachine, raise, sendParent, sendTo, spawnChild, stopChild } from "xstate";
import { defineModel } from "../index.ts";
import { Simulator } from "../testing/index.ts";
import { withChart } from "./index.ts";

const EVENTS = ["a", "b", "c.one", "c.two"];
const delays = { Fixed: 7, Growing: ({ context }) => 1 + (context.hash % 5) };

function randomMachine(random, generation, note) {
  const below = (n) => Math.floor(random() * n);
  const pick = (items) => items[below(items.length)];
  const some = (most, make) => Array.from({ length: below(most + 1) }, make);
  const event = () => ({ type: pick(EVENTS) });
  const delay = () => pick([1, 2, 3, 5, 5, 8.5, "Fixed", "Growing"]);
  const actors = generation < 2 ? { child: randomMachine(random, generation + 1, note) } : {};
  // The hash depends on the order of all that a machine does.
  const mix = (salt = below(1000)) => assign({ hash: ({ context }) => (context.hash * 31 + salt) % 1_000_003 });
  const guard = (divisor = 2 + below(2)) =>
    random() < 0.3 ? ({ context }) => context.hash % divisor === 0 : undefined;
  const action = () =>
    pick([
      () => mix(),
      () => ({ type: "note", params: below(1000) }),
      () => raise(event(), { delay: delay(), id: pick([undefined, "x", "y"]) }),
      () => cancel(pick(["x", "y"])),
      () => (generation > 0 ? sendParent(event(), { delay: delay() }) : mix()),
      (sent = event()) => sendTo(({ system, self }) => system.get("helper") ?? self, sent, { delay: delay() }),
    ])();

  const nodes = [];
  function grow(depth, type) {
    const node = { id: `s${nodes.length}`, type };
    nodes.push(node);
    if (type === "compound" || type === "parallel") {
      const kinds = depth < 2 ? ["atomic", "atomic", "compound", "parallel"] : ["atomic"];
      const children = Array.from({ length: 2 + below(2) }, () => grow(depth + 1, pick(kinds)));
      if (type === "compound" && random() < (depth > 0 || generation > 0 ? 0.4 : 0.05))
        children.push(grow(depth + 1, "final"));
      if (depth > 0 && random() < 0.4)
        children.push(Object.assign(grow(depth + 1, "history"), { history: pick(["shallow", "deep"]) }));
      node.states = Object.fromEntries(children.map((child) => [child.id, child]));
      if (type === "compound") node.initial = children[0].id;
    }
    return node;
  }
  const root = grow(0, pick(["compound", "parallel"]));
  const transition = () => ({
    target: random() < 0.8 ? `#${pick(nodes.slice(1)).id}` : undefined,
    reenter: random() < 0.3,
    guard: guard(),
    actions: [mix(), ...some(1, action)],
  });
  for (const node of nodes.slice(1).filter(({ type }) => type !== "history" && type !== "final")) {
    node.entry = [mix(), ...some(1, action)];
    node.exit = [mix()];
    node.on = Object.fromEntries(some(2, () => [pick([...EVENTS, "c.*"]), transition()]));
    node.after = Object.fromEntries(some(2, () => [delay(), transition()]));
    // Only on a timer: a child that speaks as it starts can have its parent restart it without end.
    for (const { actions } of Object.values(node.after))
      if (generation > 0 && random() < 0.3) actions.push(sendParent(event()));
    if (node.states && random() < 0.5) node.onDone = { actions: mix() };
    if (random() < 0.15) node.always = { ...transition(), guard: ({ context }) => context.hash % 7 === 0 };
    if (actors.child && random() < 0.12)
      node.invoke = { src: "child", onDone: transition(), ...(random() < 0.3 && { onSnapshot: { actions: mix() } }) };
  }
  if (generation === 0 && random() < 0.4) {
    root.entry = spawnChild("child", { id: "helper", systemId: "helper" });
    root.on = { b: { actions: stopChild("helper") } };
  }
  return createMachine(
    { ...root, context: { hash: 1 } },
    { actors, delays, actions: { note: (_, params) => note(params) } },
  );
}

/** Fires one timer at a time, by deadline and then arming order. */
function steppedClock() {
  const timers = new Set();
  let owner;
  const clock = {
    now: 0,
    start(machine) {
      const actor = createActor(machine, { clock });
      const { scheduler } = actor.system;
      const { schedule } = scheduler;
      scheduler.schedule = (source, ...rest) => {
        owner = source;
        schedule(source, ...rest);
      };
      return actor.start();
    },
    // When an actor stops, XState leaves behind any timer whose id it has used again, to fire into nothing.
    pending: () =>
      [...timers]
        .filter(({ owner }) => owner.getSnapshot().status === "active")
        .sort((a, b) => a.deadline - b.deadline),
    setTimeout(callback, delay) {
      const timer = { callback, owner, deadline: clock.now + delay };
      timers.add(timer);
      return timer;
    },
    clearTimeout: (timer) => timers.delete(timer),
    advance(duration) {
      const end = clock.now + duration;
      for (let next; (next = clock.pending()[0])?.deadline <= end;) {
        timers.delete(next);
        clock.now = next.deadline;
        next.callback();
      }
      clock.now = end;
    },
  };
  return clock;
}

const outline = ({ value, context, status }) => JSON.stringify({ value, context, status });
const tree = (snapshot) => [
  outline(snapshot),
  snapshot.status === "active" && Object.values(snapshot.children).map((child) => tree(child.getSnapshot())),
];
const base = defineModel({ events: Object.fromEntries(EVENTS.map((type) => [type, {}])) });

test("random charts agree with a real actor, alone and as processes", () => {
  // XState warns of each event for an actor that has stopped.
  vi.spyOn(console, "warn").mockImplementation(() => {});
  const seen = { firings: 0, childFirings: 0, notes: 0, finished: 0, remembered: 0 };
  for (let seed = 0; seed < Number(process.env.CHART_SEEDS ?? 120); seed++) {
    const random = seedrandom(`${seed}`);
    const notes = [];
    const machine = randomMachine(random, 0, (note) => notes.push(note));
    const clock = steppedClock();
    const on = Object.fromEntries(EVENTS.map((type) => [type, () => ({ type })]));
    const model = withChart(base, "chart", machine, {
      count: 1,
      on,
      actions: { note: ({ params }, ctx) => ctx.output(params) },
    });
    // The worlds always go first: they refuse an endless cycle, on which the actor would hang.
    let alone = Simulator.make(machine, { cascadeLimit: 5000 });
    let hosted = Simulator.make(model, { cascadeLimit: 5000 });
    const actor = clock.start(machine);
    // Charts that arm more than they fire grow without end.
    for (let step = 0; step < 25 && clock.pending().length < 60; step++) {
      const where = `seed ${seed}, step ${step}`;
      // Branches that are thrown away, and must leave no mark.
      if (step % 4 === 0) {
        alone.send({ type: "a" });
        alone.advanceToNext();
        hosted.send(0, "a");
      }
      expect(tree(alone.snapshot), where).toEqual(tree(actor.getSnapshot()));
      expect(outline(hosted.state("chart", 0)), where).toBe(outline(actor.getSnapshot()));
      expect(
        alone.armed.map(({ deadline }) => deadline),
        where,
      ).toEqual(clock.pending().map(({ deadline }) => deadline));
      if (random() < 0.4) {
        const type = EVENTS[Math.floor(random() * EVENTS.length)];
        [alone, hosted] = [alone.send({ type }), hosted.send(0, type)];
        actor.send({ type });
      } else {
        const duration = Math.floor(random() * 5);
        [alone, hosted] = [alone.advance(duration), hosted.advance(duration)];
        clock.advance(duration);
      }
    }
    expect(
      alone.trace.flatMap(({ actions = [] }) => actions.map(({ params }) => params)),
      `seed ${seed}`,
    ).toEqual(notes);
    expect(hosted.outputs, `seed ${seed}`).toEqual(notes);
    seen.firings += alone.trace.filter(({ timer }) => timer).length;
    seen.childFirings += alone.trace.filter(({ timer }) => /child|helper/.test(timer)).length;
    seen.notes += notes.length;
    seen.finished += Number(alone.snapshot.status === "done");
    seen.remembered += Object.keys(alone.snapshot.historyValue).length;
  }
  for (const [what, count] of Object.entries(seen)) expect(count, what).toBeGreaterThan(0);
});
