// One seed: runs its scenario on the engine, and on the sequential engine, and compares all that a user can see.
import { start } from "tidewarp";
import { simulateSequentially } from "tidewarp/testing";
import { describeDifference, firstDifference } from "../../model/difference.ts";
import { scramble } from "../models/scramble.js";
import { observe } from "../observe.ts";
import { kernelModuleNow, Simulation } from "./built.ts";
import { Dice } from "./dice.ts";
import { Machine } from "./machine.ts";
import { mark, type Marks } from "./referee.ts";
import { drawScenario, type Leg, type Scenario } from "./scenario.ts";

/** Starts one leg of a scenario. `audit` checks a paused simulation from the inside. */
type Starter = (leg: Leg, options: object) => Promise<{ simulation; audit?(): void }>;

const startReal: Starter = async (_leg, options) => ({ simulation: await start(scramble, options) });

/** Runs a seed on the simulated machine. Resolves to what went wrong, if anything. */
export async function simulatedTrial(seed: number, marks: Marks = {}, module = kernelModuleNow()) {
  const dice = new Dice(`machine ${seed}`);
  const machines: Machine[] = [];
  // How often a state is copied, and which events are checked, depend on the clock.
  let milliseconds = 0;
  const scenario = drawScenario(seed);
  const tick = scenario.auto ? dice.pick(3, 30) : dice.pick(0.0001, 0.01, 1);
  performance.now = () => (milliseconds += tick * dice.next());
  try {
    const difference = await compare(scenario, marks, async (leg, options) => {
      let pause = (): void => {};
      const launcherOf = (own: Leg) => ({
        threadCount: own.options.workers,
        launch(...order) {
          mark(marks, own === leg ? own.link.kind : "one thread");
          machines.push(new Machine(scramble, module, own, dice, marks, () => pause()));
          return machines.at(-1)!.launch(...order);
        },
      });
      const alone = { ...leg, options: { ...leg.options, workers: 1 }, hostCount: 1 };
      const staffing = scenario.auto
        ? { first: launcherOf(alone), other: launcherOf(leg) }
        : { first: launcherOf(leg) };
      const simulation = await Simulation.open(scramble, options, () => staffing);
      pause = () => simulation.pause();
      return { simulation, audit: () => machines.forEach((machine) => machine.audit()) };
    });
    return machines.map(({ referee }) => referee.violation).find(Boolean) ?? difference;
  } finally {
    Reflect.deleteProperty(performance, "now");
  }
}

/** Runs a seed on real threads, for longer, since starting them is the cost. The system picks the interleaving. */
export function threadedTrial(seed: number, marks: Marks = {}) {
  const scenario = drawScenario(seed);
  return compare({ ...scenario, until: 10 * scenario.until }, marks, startReal);
}

async function compare(scenario: Scenario, marks: Marks, starter: Starter): Promise<string | undefined> {
  const { seed, until, params, resumes } = scenario;
  const played = (start: Starter, own: Marks) =>
    observe((_, { onOutput }) => play(scenario, own, start, onOutput), scramble, {});
  const unstopped = resumes ? { ...params, stops: 0 } : params;
  const expected = scenario.sequential
    ? await observe(simulateSequentially, scramble, { seed, until, params: unstopped })
    : await played((leg, options) => startReal(leg, { ...options, workers: 1 }), {});
  // Without an end, the clock stays at the last event or the last pause.
  if (expected.seen.reason === "empty") expected.seen.now = Math.max(expected.seen.now, ...scenario.pauses);
  const actual = await played(starter, marks);
  mark(marks, expected.error?.code ?? expected.seen.reason);
  mark(marks, "events", expected.seen.committed ?? 0);
  const unplanned = [expected, actual].find(
    ({ error }) => error && !/^Unlucky|^state.seen is/.test(error.message),
  )?.error;
  if (unplanned !== undefined) return `The run failed: ${(unplanned.cause ?? unplanned).stack}`;
  const difference = firstDifference(expected.seen, actual.seen, "run");
  const errors = [expected, actual].map(({ error }) => error?.message ?? "none").join("\nthen: ");
  return difference && `The result is wrong: ${describeDifference(difference)}\nThe error was: ${errors}`;
}

async function play(scenario: Scenario, marks: Marks, starter: Starter, onOutput) {
  const { seed, params, resumes } = scenario;
  const legs = [...scenario.legs];
  const begin = (origin: object) => {
    const leg = legs.shift()!;
    return starter(leg, {
      ...leg.options,
      ...origin,
      onOutput,
      placement: leg.owners && (({ id }) => leg.owners![id]),
    });
  };
  let { simulation, audit } = await begin({ seed, params });
  let committed = 0;
  try {
    for (const [index, time] of [...scenario.pauses, scenario.until].entries()) {
      for (const { to, delay } of scenario.injections[index]) {
        simulation.inject(to, simulation.now + delay, "hop", { token: to, weight: delay, spare: true });
        mark(marks, "injected");
      }
      let pause = await simulation.advanceTo(time);
      while (pause.reason === "paused" || (pause.reason === "stopped" && resumes)) {
        mark(marks, `resumed after ${pause.reason}`);
        pause = await simulation.advanceTo(time);
      }
      if (pause.reason === "stopped" || index === scenario.pauses.length) {
        const result = { ...(await simulation.runUntil(simulation.now)), ...pause };
        audit?.();
        if (scenario.auto && result.stats.workers > 1) mark(marks, "moved to threads");
        mark(marks, "rolledBack", result.stats.rolledBack);
        return { ...result, committed: committed + result.stats.committed };
      }
      if (legs.length === 0) continue;
      const from = await simulation.checkpoint();
      audit?.();
      await simulation.close();
      committed += pause.stats.committed;
      mark(marks, "checkpoint");
      ({ simulation, audit } = await begin({ from }));
    }
  } finally {
    await simulation.close();
  }
}
