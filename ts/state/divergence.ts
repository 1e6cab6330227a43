// The divergence detector. It rehearses an event twice on copies of the state, and the two runs must agree.
import { describeDifference, type Difference, firstDifference } from "../model/difference.ts";
import { messageOf, TidewarpError } from "../model/errors.ts";
import type { Kind } from "../model/plan.ts";
import type { Outcome, PlainEvent, Rehearsal } from "./rehearsal.ts";

/** An outcome as plain data, or what the handler threw. */
type Summary = Outcome | { threw: string };

interface Run {
  name: string;
  time: number;
  given: unknown;
  summary: Summary;
}

export class Detector {
  /** With every event checked: the run in each history slot, and the undone runs that may happen again. */
  private readonly runs: Run[] = [];
  private readonly undoneRuns = new Map<string, Run>();

  constructor(private readonly rehearsal: Rehearsal) {}

  checkInit(id: number, kind: Kind): void {
    const run = (): Summary => this.#summarise(kind, () => this.rehearsal.init(id));
    const found = differenceOf(run(), withOtherClock(run));
    if (found) throw this.rehearsal.plan.blame(impure(found, kind.definition.init), id, 0, "init");
  }

  /** Checks an event that is about to run on `state`. With a `slot`, also against its run before a rollback. */
  check(event: PlainEvent, state: unknown, slot: number | undefined): void {
    const { route, target, time } = event;
    const form = this.rehearsal.forms[route.kind.index];
    const immutable = route.kind.definition.saving === "immutable";
    let before: unknown;
    try {
      before = form.toData(state);
    } catch {
      // Not plain data, which the store reports at an event that does not depend on the sample.
      return;
    }
    const fail = (error: TidewarpError): never => {
      throw this.rehearsal.plan.blame(error, target, time, route.type);
    };
    const run = (on: unknown): Summary => this.#summarise(route.kind, () => this.rehearsal.handle(event, on));
    const copy = (): unknown => (immutable ? form.adopt(before) : form.copy(state));

    const scratch = copy();
    const summary = run(scratch);
    if (immutable) {
      const changed = firstDifference(before, form.toData(scratch), "state");
      const message = `Under saving: "immutable" a handler must not change the old state`;
      if (changed)
        fail(new TidewarpError("InvalidState", `${message}: ${describeDifference(changed)}`, { path: changed.path }));
    }
    const inverts = route.inverse !== undefined && !("threw" in summary);
    if (inverts) {
      this.rehearsal.invert(event, scratch, this.rehearsal.ctx.looseEnds?.journal);
      const left = firstDifference(before, scratch, "state");
      if (left) fail(wrongInverse(left));
    }
    const found =
      differenceOf(
        summary,
        withOtherClock(() => run(inverts ? scratch : copy())),
      ) ?? (slot === undefined ? undefined : this.#compareWithUndone(event, slot, before, summary));
    if (found) fail(impure(found, route.handler));
  }

  undone(slot: number, gvt: number): void {
    const run = this.runs[slot];
    if (run === undefined) return;
    this.undoneRuns.set(run.name, run);
    // Runs of annihilated events never happen again. The oldest come first.
    for (const [name, { time }] of this.undoneRuns) {
      if (time >= gvt) break;
      this.undoneRuns.delete(name);
    }
  }

  #compareWithUndone(event: PlainEvent, slot: number, state: unknown, summary: Summary): Difference | undefined {
    const { time, depth, sentAt, sender, sequence, target, route, payload } = event;
    const name = [time, depth, sentAt, sender, sequence, target, route.index].join();
    const earlier = this.undoneRuns.get(name);
    const given = [state, payload];
    this.undoneRuns.delete(name);
    this.runs[slot] = { name, time, given, summary };
    return earlier && !firstDifference(earlier.given, given, "") ? differenceOf(earlier.summary, summary) : undefined;
  }

  #summarise(kind: Kind, run: () => Outcome): Summary {
    try {
      const outcome = run();
      return { ...outcome, state: this.rehearsal.forms[kind.index].toData(outcome.state) };
    } catch (thrown) {
      return { threw: messageOf(thrown) };
    }
  }
}

function differenceOf(first: Summary, second: Summary): Difference | undefined {
  const [left, right] = [first, second].map((summary) => ("threw" in summary ? summary.threw : undefined));
  if (left !== right) return { path: "the exception", left, right };
  const found = firstDifference(first, second, "");
  return found && { ...found, path: found.path.slice(1) };
}

/** Two runs would mostly see the same millisecond, so the second sees a clock that is off in every unit. */
function withOtherClock<T>(run: () => T): T {
  const RealDate = Date;
  const now = (): number => RealDate.now() + 34_218_061_001;
  const OtherDate = new Proxy(RealDate, {
    get: (target, name) => (name === "now" ? now : Reflect.get(target, name)),
    construct: (target, values) => Reflect.construct(target, values.length > 0 ? values : [now()]),
  });
  Reflect.set(globalThis, "Date", OtherDate);
  try {
    return run();
  } finally {
    Reflect.set(globalThis, "Date", RealDate);
  }
}

function impure(found: Difference, handler: unknown): TidewarpError {
  const source = String(handler);
  const cause = /Math\.random|crypto/.test(source)
    ? "It draws random numbers of its own: use ctx.random"
    : /\bDate\b|\.Now\b|performance\.now|hrtime/.test(source)
      ? "It reads the wall clock: use ctx.now"
      : "It likely uses a module-level variable, Math.random or the wall clock: keep all that changes in the state";
  const message = `Two runs on the same state and event differed: ${describeDifference(found)}. ${cause}`;
  return new TidewarpError("Divergence", message, { path: found.path, value: found.right });
}

function wrongInverse(found: Difference): TidewarpError {
  const { left, right } = found;
  const rounded =
    typeof left === "number" && typeof right === "number" && Math.abs(left - right) < 1e-6 * (1 + Math.abs(left));
  const cause = rounded
    ? "Arithmetic on doubles does not reverse exactly"
    : "The inverse must restore everything, the order of keys too";
  const message = `The inverse did not restore the state: ${describeDifference(found)}. ${cause}: keep the old value with ctx.journal.push`;
  return new TidewarpError("Divergence", message, { path: found.path, value: right });
}
