// Timer firings in a Simulator beside an XState actor on its SimulatedClock, and charts as processes.
import { Simulator } from "tidewarp/testing";
import { type AnyStateMachine, assign, createActor, createMachine, raise, sendParent, SimulatedClock } from "xstate";
import { type Contestant, defineSuite, type Group, measure } from "../harness.ts";
import { fleet } from "../models/fleet.ts";

// In each machine exactly one timer is due every millisecond, so stepping by 1 gives both clocks the same work.
const TIMERS = 1000;
const context = { firings: 0 };
const count = assign({ firings: ({ context }) => context.firings + 1 });
const each = <T>(make: (index: number) => T): T[] => Array.from({ length: TIMERS }, (_, index) => make(index));

function beating(first: number, period: number, actions?: unknown): object {
  const beat = { target: "Beating", reenter: true, actions };
  return { initial: "First", states: { First: { after: { [first]: beat } }, Beating: { after: { [period]: beat } } } };
}

const machineOf = (config: object): AnyStateMachine => createMachine({ context, ...config });
const single = () => machineOf(beating(1, 1, count));
const raises = () =>
  machineOf({
    entry: each((index) => raise({ type: "ring" }, { delay: index + 1 })),
    on: { ring: { actions: [count, raise({ type: "ring" }, { delay: TIMERS })] } },
  });
const children = () =>
  machineOf({
    invoke: each((index) => ({ src: machineOf(beating(index + 1, TIMERS, sendParent({ type: "ring" }))) })),
    on: { ring: { actions: count } },
  });
const regions = () =>
  machineOf({
    type: "parallel",
    states: Object.fromEntries(each((index) => [`Region${index}`, beating(index + 1, TIMERS, count)])),
  });

/** A started machine: moves it on by a millisecond, and reads how many timers have fired. */
type Clock = (machine: AnyStateMachine) => { step(): void; firings(): number };

const actorClock: Clock = (machine) => {
  const clock = new SimulatedClock();
  const actor = createActor(machine, { clock }).start();
  return { step: () => clock.increment(1), firings: () => actor.getSnapshot().context.firings };
};

const simulatorClock: Clock = (machine) => {
  let world = Simulator.make(machine);
  return { step: () => void (world = world.advance(1)), firings: () => world.snapshot.context.firings };
};

function stepping(clock: Clock, machine: () => AnyStateMachine, steps: number, untimedSteps = steps / 10): Contestant {
  return (scale) => {
    const { step, firings } = clock(machine());
    for (let i = 0; i < untimedSteps * scale; i++) step();
    const [before, began] = [firings(), performance.now()];
    for (let i = 0; i < steps * scale; i++) step();
    const seconds = (performance.now() - began) / 1000;
    return { count: firings() - before, seconds, digest: firings() - before };
  };
}

function besideXState(title: string, machine: () => AnyStateMachine, steps: number): Group {
  const contestants = {
    SimulatedClock: stepping(actorClock, machine, steps),
    Simulator: stepping(simulatorClock, machine, steps),
  };
  return { title, contestants };
}

function onThreads(workers: number, until: number): Contestant {
  return (scale) =>
    measure(fleet, { workers, until, params: { charts: Math.ceil(100_000 * scale) } }, (result) =>
      result.states("chart").reduce((digest, { context }) => (Math.imul(digest, 31) + context.heard) | 0, 0),
    );
}

export default defineSuite([
  besideXState("1 timer", single, 150_000),
  besideXState("1,000 timers: delayed raises", raises, 20_000),
  besideXState("1,000 timers: child machines", children, 20_000),
  besideXState("1,000 timers: parallel regions", regions, 400),
  {
    title: "a step after a trace of",
    contestants: {
      "20,000 entries": stepping(simulatorClock, single, 150_000, 20_000),
      "500,000 entries": stepping(simulatorClock, single, 150_000, 500_000),
    },
  },
  ...[10, 40].map((seconds) => ({
    title: `100,000 charts as processes, for ${seconds} virtual seconds`,
    contestants: { "1 thread": onThreads(1, 1000 * seconds), "2 threads": onThreads(2, 1000 * seconds) },
  })),
]);
