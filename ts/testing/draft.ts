import type { TimerName } from "../model/definition.ts";
import { compareKeys, type EventKey } from "../model/order.ts";
import type { Outcome } from "../state/rehearsal.ts";
import type { EventQueue } from "./event-queue.ts";
import { emptyMap, type PersistentMap } from "./persistent-map.ts";
import { type Process, type Processes, type Rules, type ScheduledEvent, Stepper } from "./stepper.ts";
import type { Operation, Trace, TraceEntry } from "./trace.ts";

/** A model or a machine, as worlds see it. It never changes, so they all share it. */
export interface Subject<Route> extends Rules<Route> {
  readonly cascadeLimit: number;
  /** A state that handlers may change without touching the original. */
  open(id: number, state: unknown): unknown;
  /** Called on each opened state when the operation is over. */
  close?(state: unknown): void;
  /** What an error gives as its `chart`. */
  nameOf(id: number): string;
  /** A timer's path, then any other path that it answers to. */
  pathsOf(timer: ScheduledEvent<Route>): readonly string[];
  /** The number that ends a timer's path, at least where it has a decimal point. `state` is that of its process. */
  numberOf(timer: ScheduledEvent<Route>, state: unknown): number | undefined;
  /** Adds to the trace entry of an event, or of the start of process `id`, what is particular to the subject. */
  annotate(entry: TraceEntry, id: number, event: ScheduledEvent<Route> | undefined, outcome: Outcome): void;
}

interface WorldProcess<Route> extends Process<Route> {
  timers: PersistentMap<TimerName, ScheduledEvent<Route>>;
  /** The draft that made this copy, and alone may change it. */
  readonly draft: number;
}

/** All that a world is. Nothing in it is changed once its draft is finished, and most is shared with other worlds. */
export interface Moment<Route> {
  readonly now: number;
  /** The depth of the last event that ran at `now`. */
  readonly depth: number;
  /** How many events have been sent in from outside at `now`. */
  readonly injections: number;
  readonly queue: EventQueue<ScheduledEvent<Route>>;
  readonly processes: PersistentMap<number, WorldProcess<Route>>;
  readonly trace: Trace;
}

export function emptyMoment<Route>(now: number): Moment<Route> {
  return { now, depth: 0, injections: 0, queue: undefined, processes: emptyMap(), trace: undefined };
}

/** The live timers of some processes, in firing order. */
export function timersOf<Route>(processes: Iterable<Process<Route>>): ScheduledEvent<Route>[] {
  return [...processes].flatMap(({ timers }) => [...timers.values()]).sort(compareKeys);
}

let draftCount = 0;

/** The next world while one operation makes it. A process is copied the first time that the operation reaches it. */
export class Draft<Route> implements Processes<Route> {
  readonly stepper: Stepper<Route>;
  now: number;
  trace: Trace;
  private depth: number;
  private injections: number;
  private processes: Moment<Route>["processes"];
  private readonly opened: WorldProcess<Route>[] = [];
  private readonly serial = ++draftCount;

  constructor(
    private readonly subject: Subject<Route>,
    before: Moment<Route>,
    readonly operation: Operation,
  ) {
    this.stepper = new Stepper(subject, this, before.queue);
    this.now = before.now;
    this.trace = before.trace;
    this.depth = before.depth;
    this.injections = before.injections;
    this.processes = before.processes;
  }

  read(id: number): WorldProcess<Route> {
    return this.processes.get(id)!;
  }

  open(id: number): WorldProcess<Route> {
    const before = this.processes.get(id);
    if (before?.draft === this.serial) return before;
    const process = {
      state: before && this.subject.open(id, before.state),
      clock: before?.clock ?? 0,
      sequence: before?.sequence ?? 0,
      timers: (before?.timers ?? emptyMap<TimerName, ScheduledEvent<Route>>()).asMutable(),
      draft: this.serial,
    };
    this.processes = this.processes.set(id, process);
    this.opened.push(process);
    return process;
  }

  moveTo(time: number): void {
    if (time === this.now) return;
    this.now = time;
    this.depth = this.injections = 0;
  }

  /** Takes in a process's first state. The trace shows it only if there is something to list. */
  begin(id: number, key: EventKey, outcome: Outcome): void {
    this.stepper.settle(id, key, outcome);
    const entry: TraceEntry = { operation: this.operation, outcome: "Started", at: this.now };
    this.subject.annotate(entry, id, undefined, outcome);
    if (entry.actions ?? entry.notStarted ?? entry.outputs) this.record(entry);
  }

  /** Runs an event at its own time, and says whether it stopped the run. */
  run(event: ScheduledEvent<Route>): boolean {
    const { operation, subject } = this;
    this.moveTo(event.time);
    this.depth = event.depth;
    const outcome = this.stepper.run(event);
    const entry: TraceEntry =
      event.timer === undefined
        ? { operation, outcome: "Delivered", at: this.now }
        : { operation, outcome: "Fired", at: this.now, timer: subject.pathsOf(event)[0] };
    subject.annotate(entry, event.target, event, outcome);
    this.record(entry);
    if (outcome.stopped) this.record({ operation, outcome: "Stopped", at: this.now });
    return outcome.stopped;
  }

  /** Runs a timer ahead of its deadline. At the depth reached so far, what it arms stays behind all that is armed. */
  runEarly(timer: ScheduledEvent<Route>): void {
    this.run({ ...timer, time: this.now, depth: this.depth });
  }

  /** Runs an event from outside, under a live simulation's key, but at the depth reached so far in place of 0. */
  inject(target: number, route: Route, payload: unknown): void {
    const { now, depth } = this;
    this.run({
      time: now,
      depth,
      sentAt: now,
      sender: -1,
      sequence: this.injections++,
      target,
      route,
      payload,
      timer: undefined,
    });
  }

  record(entry: TraceEntry): void {
    this.trace = { entry, earlier: this.trace };
  }

  finish(): Moment<Route> {
    // Drops dead timers from the front of the queue, where `advanceToNext` reads the next deadline.
    this.stepper.peek();
    for (const process of this.opened) {
      // An empty map stays mutable, and `asImmutable` returns another.
      process.timers = process.timers.asImmutable();
      this.subject.close?.(process.state);
    }
    const { now, depth, injections, processes, trace } = this;
    return { now, depth, injections, queue: this.stepper.queue, processes, trace };
  }
}
