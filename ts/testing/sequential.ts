// The specification: the plainest engine that gives a model its meaning. Every other mode must equal it bit for bit.
import { checkOptions } from "../engine/options.ts";
import { type AnyModel, type OutputOf, type ParamsOf, requireModel, type StatesOf } from "../model/model.ts";
import { type EventKey, initKey } from "../model/order.ts";
import { resolveParams } from "../model/params.ts";
import { Plan, type Route } from "../model/plan.ts";
import { seedWords } from "../random/seed.ts";
import { type Outcome, Rehearsal } from "../state/rehearsal.ts";
import { type Process, Stepper } from "./stepper.ts";

export interface SequentialOptions<M> {
  until?: number;
  seed?: number | string;
  params?: Partial<ParamsOf<M>>;
  onOutput?(row: OutputOf<M>, time: number, id: number): void;
}

export interface SequentialResult<M> {
  reason: "until" | "empty" | "stopped";
  now: number;
  /** How many events ran. */
  committed: number;
  states<Name extends keyof StatesOf<M> & string>(kind: Name): StatesOf<M>[Name][];
}

/**
 * Runs a model on the plain sequential engine, with no kernel: slow, and the definition of the right answer.
 *
 * @example
 * const expected = simulateSequentially(model, { until: 100, seed: 1 });
 * assert.deepEqual((await simulate(model, { until: 100, seed: 1 })).states("cell"), expected.states("cell"));
 */
export function simulateSequentially<M extends AnyModel>(
  model: M,
  options: SequentialOptions<M> = {},
): SequentialResult<M> {
  requireModel(model);
  checkOptions(options, ["from"]);
  const { until = Infinity, seed = 0, onOutput } = options;
  const plan = new Plan(model, resolveParams(model.params, options.params));
  const rehearsal = new Rehearsal(plan, seedWords(seed));
  const processes: Process<Route>[] = [];
  const open = (id: number): Process<Route> =>
    (processes[id] ??= { state: undefined, clock: 0, sequence: 0, timers: new Map() });
  const stepper = new Stepper<Route>(
    {
      routeTo: (to, type) => plan.routeTo(to, type),
      handle(event, state) {
        const outcome = rehearsal.handle(event, state);
        outcome.state = rehearsal.commit(event, outcome.state);
        return outcome;
      },
    },
    { read: open, open },
  );

  function deliverOutputs(id: number, { time }: EventKey, { outputs }: Outcome): void {
    for (const row of outputs) onOutput?.(row as OutputOf<M>, time, id);
  }

  for (let id = 0; id < plan.processCount; id++) {
    const outcome = rehearsal.init(id);
    stepper.settle(id, initKey(id), outcome);
    deliverOutputs(id, initKey(id), outcome);
  }

  let reason: SequentialResult<M>["reason"] = "empty";
  let now = 0;
  let committed = 0;
  for (let event = stepper.peek(); event !== undefined && reason === "empty"; event = stepper.peek()) {
    if (event.time >= until) {
      reason = "until";
      break;
    }
    stepper.drop();
    const outcome = stepper.run(event);
    deliverOutputs(event.target, event, outcome);
    now = event.time;
    committed++;
    if (outcome.stopped) reason = "stopped";
  }

  return {
    reason,
    now: reason === "stopped" || until === Infinity ? now : until,
    committed,
    states(name) {
      const { first, end, index } = plan.kindNamed(name);
      return processes.slice(first, end).map(({ state }) => rehearsal.forms[index].toData(state) as never);
    },
  };
}
