import type { Pause, Result } from "../engine/result.ts";
import type { Simulation } from "../engine/simulation.ts";
import { type Difference, firstDifference } from "../model/difference.ts";
import type { AnyModel } from "../model/model.ts";
import { notify } from "./failure.ts";

const STEP_MILLISECONDS = 100;

/** One of the simulations that must agree, with its outputs since the last comparison. */
export interface Contender {
  label: string;
  simulation: Simulation;
  outputs: { time: number; process: number; row: unknown }[];
}

/** `left` is the reference's value. The cause lies at a time from `after` to `by`. */
export interface Disagreement extends Difference {
  label: string;
  after: number;
  by: number;
}

export interface Verdict {
  /** Where each contender stood at the last comparison. */
  pauses: Pause[];
  outputCount: number;
  disagreement?: Disagreement;
}

/**
 * Runs simulations in short steps and compares each with the first after every step, so that few outputs are held and
 * a difference is found near its cause. `goOn` hears of each step.
 */
export async function runInLockstep(
  model: AnyModel,
  contenders: Contender[],
  until: number,
  goOn: (now: number) => boolean,
): Promise<Verdict> {
  const [reference, ...others] = contenders;
  let [outputCount, after, milliseconds] = [0, 0, STEP_MILLISECONDS];
  for (;;) {
    const timer = setTimeout(() => reference.simulation.pause(), milliseconds);
    const step = await reference.simulation.advanceTo(until).finally(() => clearTimeout(timer));
    // A pause can fall among events of one time, so all go on to just after that time.
    const cut = Math.min(step.now + Math.max(step.now * Number.EPSILON, Number.MIN_VALUE), until);
    const began = performance.now();
    const expected = await reference.simulation.runUntil(step.reason === "paused" ? cut : step.now);
    const copying = performance.now() - began;
    const pauses: Pause[] = [step.reason === "paused" ? expected : step];
    for (const other of others) {
      const result = await other.simulation.runUntil(cut).catch((error: unknown) => {
        notify(`The model runs on ${reference.label}, and fails on ${other.label}`);
        throw error;
      });
      pauses.push(result);
      const found =
        compareOutputs(reference, other, outputCount) ??
        compareStates(model, expected, result) ??
        firstDifference(expected.stats.committed, result.stats.committed, "the number of events") ??
        firstDifference(pauses[0].reason, result.reason, "the reason to end");
      if (found) return { pauses, outputCount, disagreement: { label: other.label, after, by: step.now, ...found } };
    }
    outputCount += reference.outputs.length;
    for (const { outputs } of contenders) outputs.length = 0;
    if (pauses[0].reason !== "until" || cut === until || !goOn(cut)) return { pauses, outputCount };
    after = step.now;
    milliseconds = Math.max(STEP_MILLISECONDS, 10 * copying);
  }
}

function compareOutputs(
  reference: Contender,
  other: Contender,
  earlier: number,
): (Difference & { by: number }) | undefined {
  for (let index = 0; index < Math.max(reference.outputs.length, other.outputs.length); index++) {
    const [left, right] = [reference.outputs.at(index), other.outputs.at(index)];
    const found = firstDifference(left, right, `outputs[${earlier + index}]`);
    if (found) return { ...found, by: Math.min(left?.time ?? Infinity, right?.time ?? Infinity) };
  }
  return undefined;
}

function compareStates(model: AnyModel, expected: Result, result: Result): Difference | undefined {
  for (const { name } of model.kinds) {
    const states = result.states(name);
    for (const [index, state] of expected.states(name).entries()) {
      const found = firstDifference(state, states[index], `${name}[${index}]`);
      if (found) return found;
    }
  }
  return undefined;
}
