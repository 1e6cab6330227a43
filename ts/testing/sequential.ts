// The specification: the plainest engine that gives a model its meaning. Every other mode must equal it bit for bit.
import type { TimerName } from "../model/definition.ts";
import { type AnyModel, type OutputOf, type ParamsOf, requireModel, type StatesOf } from "../model/model.ts";
import { compareKeys, type EventKey, initKey } from "../model/order.ts";
import { resolveParams } from "../model/params.ts";
import { Plan } from "../model/plan.ts";
import { seedWords } from "../random/seed.ts";
import { type Outcome, type PlainEvent, Rehearsal } from "../state/rehearsal.ts";
import { dequeue, enqueue, type EventQueue } from "./event-queue.ts";

export interface ScheduledEvent extends PlainEvent {
  timer: TimerName | undefined;
}

/** One process between two of its events. */
export interface ProcessState {
  readonly state: unknown;
  /** The time of its last event, and how many events it has sent at that time. */
  readonly clock: number;
  readonly sequence: number;
  readonly timers: Map<TimerName, ScheduledEvent>;
}

/** Gives each send of an event its key, and returns the events with the process as it is afterwards. Changes `timers`. */
export function schedule(
  plan: Plan,
  id: number,
  process: Omit<ProcessState, "state">,
  cause: EventKey,
  outcome: Outcome,
): { process: ProcessState; events: ScheduledEvent[] } {
  const first = cause.time === process.clock ? process.sequence : 0;
  const events = outcome.sends.map(({ to, time, type, payload, timer }, index) => ({
    time,
    depth: time === cause.time ? cause.depth + 1 : 0,
    sentAt: cause.time,
    sender: id,
    sequence: first + index,
    target: to,
    route: plan.routeTo(to, type),
    payload,
    timer,
  }));
  const { timers } = process;
  for (const [name, index] of outcome.timers) {
    if (index < 0) timers.delete(name);
    else timers.set(name, events[index]);
  }
  return { process: { state: outcome.state, clock: cause.time, sequence: first + events.length, timers }, events };
}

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
  const { until = Infinity, seed = 0, onOutput } = options;
  const plan = new Plan(model, resolveParams(model.params, options.params));
  const rehearsal = new Rehearsal(plan, seedWords(seed));
  const processes: ProcessState[] = [];
  let queue: EventQueue<ScheduledEvent>;

  function settle(id: number, cause: EventKey, outcome: Outcome): void {
    const { process, events } = schedule(
      plan,
      id,
      processes[id] ?? { clock: 0, sequence: 0, timers: new Map() },
      cause,
      outcome,
    );
    processes[id] = process;
    for (const event of events) queue = enqueue(queue, event, compareKeys);
    for (const row of outcome.outputs) onOutput?.(row as OutputOf<M>, cause.time, id);
  }

  for (let id = 0; id < plan.processCount; id++) settle(id, initKey(id), rehearsal.init(id));

  let reason: SequentialResult<M>["reason"] = "empty";
  let now = 0;
  let committed = 0;
  while (queue !== undefined && reason === "empty") {
    const event: ScheduledEvent = queue.first;
    queue = dequeue(queue, compareKeys);
    const { state, timers } = processes[event.target];
    if (event.timer !== undefined && timers.get(event.timer) !== event) continue;
    if (event.time >= until) {
      reason = "until";
      break;
    }
    if (event.timer !== undefined) timers.delete(event.timer);
    const outcome = rehearsal.handle(event, state);
    settle(event.target, event, { ...outcome, state: rehearsal.commit(event, outcome.state) });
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
