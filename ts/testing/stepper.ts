// What it means to run an event. The sequential engine and every `Simulator` go through this one file.
import type { TimerName } from "../model/definition.ts";
import { compareKeys, type EventKey } from "../model/order.ts";
import type { MapLike } from "../model/map-like.ts";
import type { Outcome } from "../state/rehearsal.ts";
import { dequeue, enqueue, type EventQueue } from "./event-queue.ts";

export interface ScheduledEvent<Route> extends EventKey {
  target: number;
  route: Route;
  payload: unknown;
  timer: TimerName | undefined;
}

/** One process between two of its events. */
export interface Process<Route> {
  state: unknown;
  /** The time of its last event, and how many events it has sent at that time. */
  clock: number;
  sequence: number;
  /** A timer in the queue is live only while it is in here. */
  readonly timers: MapLike<TimerName, ScheduledEvent<Route>>;
}

export interface Processes<Route> {
  read(id: number): Readonly<Process<Route>>;
  /** The process, for changing. */
  open(id: number): Process<Route>;
}

/** The handlers of a model or a machine. */
export interface Rules<Route> {
  routeTo(to: number, type: string): Route;
  /** May change `state` in place. */
  handle(event: ScheduledEvent<Route>, state: unknown): Outcome;
}

export class Stepper<Route> {
  constructor(
    private readonly rules: Rules<Route>,
    private readonly processes: Processes<Route>,
    public queue: EventQueue<ScheduledEvent<Route>> = undefined,
  ) {}

  /** The first live event. */
  peek(): ScheduledEvent<Route> | undefined {
    for (; this.queue !== undefined; this.drop()) {
      const event = this.queue.first;
      if (event.timer === undefined || this.processes.read(event.target).timers.get(event.timer) === event)
        return event;
    }
    return undefined;
  }

  /** Takes the event that `peek` gave out of the queue. */
  drop(): void {
    this.queue = dequeue(this.queue!, compareKeys);
  }

  run(event: ScheduledEvent<Route>): Outcome {
    const process = this.processes.open(event.target);
    if (event.timer !== undefined) process.timers.delete(event.timer);
    const outcome = this.rules.handle(event, process.state);
    this.settle(event.target, event, outcome, process);
    return outcome;
  }

  /** Takes in what a handler or `init` did, giving each of its sends a key. */
  settle(id: number, cause: EventKey, outcome: Outcome, process = this.processes.open(id)): void {
    const first = cause.time === process.clock ? process.sequence : 0;
    const events = outcome.sends.map(({ to, time, type, payload, timer }, index) => ({
      time,
      depth: time === cause.time ? cause.depth + 1 : 0,
      sentAt: cause.time,
      sender: id,
      sequence: first + index,
      target: to,
      route: this.rules.routeTo(to, type),
      payload,
      timer,
    }));
    for (const event of events) this.queue = enqueue(this.queue, event, compareKeys);
    for (const [name, index] of outcome.timers) {
      if (index < 0) process.timers.delete(name);
      else process.timers.set(name, events[index]);
    }
    process.state = outcome.state;
    process.clock = cause.time;
    process.sequence = first + events.length;
  }
}
