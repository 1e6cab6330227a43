import { refuse, requireOptions } from "../model/arguments.ts";
import { show, TidewarpError } from "../model/errors.ts";
import { CYCLE_SAMPLE } from "../statechart/cascade.ts";
import { type Duration, millisecondsOf } from "../statechart/duration.ts";
import { soleMatch } from "../statechart/sole-match.ts";
import { Draft, type Moment, type Subject, timersOf } from "./draft.ts";
import { type Instant, timeOf } from "./instant.ts";
import type { ScheduledEvent } from "./stepper.ts";
import { entriesIn, type Operation, type TraceEntry } from "./trace.ts";

export interface ArmedTimer {
  readonly path: string;
  readonly deadline: number;
}

export interface FireOptions {
  /** A state, or a path of states, that the timer must lie under. */
  within?: string;
}

/** What the worlds of machines and of models have in common. No method changes a world: each returns the next. */
export abstract class World<Route, Rules extends Subject<Route>> {
  #trace: readonly Readonly<TraceEntry>[] | undefined;

  constructor(
    protected readonly subject: Rules,
    protected readonly moment: Moment<Route>,
  ) {}

  /** The virtual time. */
  get now(): number {
    return this.moment.now;
  }

  /** The armed timers, in firing order. */
  abstract get armed(): ArmedTimer[];

  /** All that has happened since `make`. */
  get trace(): readonly Readonly<TraceEntry>[] {
    return (this.#trace ??= Object.freeze(entriesIn(this.moment.trace)));
  }

  /**
   * Moves the clock on, running all that falls due up to and including the new time.
   *
   * @example
   * const later = world.advance("5 seconds");
   */
  advance(duration: Duration): this {
    return this.runTo(this.now + millisecondsOf(duration, "advance: the duration", "InvalidArgument"), "advance");
  }

  /**
   * Moves the clock to an instant, which may be now but not earlier.
   *
   * @example
   * const later = world.advanceTo("2030-01-01T09:00:00Z");
   */
  advanceTo(instant: Instant): this {
    const time = timeOf(instant, "advanceTo: the instant", "InvalidArgument");
    if (time >= this.now) return this.runTo(time, "advanceTo");
    const message = `advanceTo: ${show(time)} is in the past: now is ${this.now}`;
    throw new TidewarpError("InvalidArgument", message, { value: instant });
  }

  /**
   * Moves the clock to the next deadline and runs all that is due then. With nothing pending it is a `Noop`.
   *
   * @example
   * while (world.armed.length > 0) world = world.advanceToNext();
   */
  advanceToNext(): this {
    return this.runTo(this.moment.queue?.first.time ?? this.now, "advanceToNext");
  }

  protected operate(operation: Operation, act: (draft: Draft<Route>) => void): this {
    const Same = this.constructor as new (subject: Rules, moment: Moment<Route>) => this;
    return new Same(this.subject, operate(this.subject, this.moment, operation, act));
  }

  /** Fires the timer of a process whose path ends in `name`. */
  protected fire(id: number, name: string, options: FireOptions): this {
    requireOptions("fireTimer", options, ["within"]);
    const { within } = options;
    if (typeof name !== "string") refuse("fireTimer", "the name", "a string", name);
    if (within !== undefined && typeof within !== "string") refuse("fireTimer", "within", "a string", within);
    const { subject } = this;
    const process = this.moment.processes.get(id)!;
    const found = timersOf([process]).filter((timer) =>
      subject.pathsOf(timer).some((path) => answersTo(path, subject.numberOf(timer, process.state), name, within)),
    );
    const cure = "Give more of its path, all of it after a dot, or { within }";
    const timer = soleMatch(found, (match) => subject.pathsOf(match)[0], `The timer ${show(name)}`, cure);
    return this.operate("fireTimer", (draft) => {
      if (timer !== undefined) draft.runEarly(timer);
      else draft.record({ operation: "fireTimer", outcome: "Stale", reason: "NotArmed", at: this.now, timer: name });
    });
  }

  private runTo(time: number, operation: Operation): this {
    return this.operate(operation, (draft) => {
      const { stepper } = draft;
      let firings = 0;
      for (let event = stepper.peek(); event !== undefined && event.time <= time; event = stepper.peek()) {
        if (event.timer !== undefined && ++firings > this.subject.cascadeLimit) throw this.cascade(draft, event);
        stepper.drop();
        if (draft.run(event)) return;
      }
      draft.moveTo(time);
      if (draft.trace === this.moment.trace) draft.record({ operation, outcome: "Noop", at: time });
    });
  }

  private cascade({ operation, trace, now }: Draft<Route>, next: ScheduledEvent<Route>): TidewarpError {
    const { subject } = this;
    const [chart, limit] = [subject.nameOf(next.target), subject.cascadeLimit];
    const recent = entriesIn(trace, Math.min(limit, CYCLE_SAMPLE)).flatMap(({ timer }) => timer ?? []);
    const timers = [...new Set([...recent, subject.pathsOf(next)[0]])].join(", ");
    const message = `More than ${limit} timers of ${show(chart)} fired in one ${operation}, the last at time ${now}: ${timers}. If that is meant, raise the cascadeLimit option`;
    return new TidewarpError("CascadeLimitExceeded", message, { chart, limit, operation, time: now });
  }
}

/** Makes the moment after an operation. If it throws, nothing has changed. */
export function operate<Route>(
  subject: Subject<Route>,
  before: Moment<Route>,
  operation: Operation,
  act: (draft: Draft<Route>) => void,
): Moment<Route> {
  const draft = new Draft(subject, before, operation);
  try {
    act(draft);
  } catch (thrown) {
    throw thrown instanceof TidewarpError ? Object.assign(thrown, { operation }) : thrown;
  }
  return draft.finish();
}

/** Whether a timer's path ends in `name` and passes through `within`, neither of which may cut its `number` in two. */
function answersTo(path: string, number: number | undefined, name: string, within: string | undefined): boolean {
  const { length } = `${number ?? ""}`;
  const above = path.slice(0, path.length - length);
  return endsIn(path, name) && name.length >= length && (within === undefined || `.${above}`.includes(`.${within}.`));
}

/** Whether `name` is the last whole segments of `path`, or a dot and then all of it. */
export function endsIn(path: string, name: string): boolean {
  return `.${path}` === name || `.${path}`.endsWith(`.${name}`);
}
