/// <reference lib="esnext.disposable" preserve="true" />
import type { PayloadArgument } from "../model/definition.ts";
import { show, TidewarpError } from "../model/errors.ts";
import { type AnyModel, type EventsOf, requireModel, type StatesOf } from "../model/model.ts";
import { copyData } from "../model/plain-data.ts";
import { Plan } from "../model/plan.ts";
import { realm } from "../model/realm.ts";
import { startingParams } from "./checkpoint-fit.ts";
import { decodeCheckpoint, encodeCheckpoint } from "./checkpoint.ts";
import { Injections } from "./injections.ts";
import { checkOptions, type SimulateOptions, type StartOptions } from "./options.ts";
import { makeResult, type Pause, type Result } from "./result.ts";
import { Run } from "./run.ts";
import { staff, type Staffing } from "./staffing.ts";

type EventType<M> = keyof EventsOf<M> & string;
type KindName<M> = keyof StatesOf<M> & string;

/** A simulation that `start` has begun. Calls take their turn, and where it pauses never changes its result. */
export class Simulation<M = AnyModel> {
  private turn: Promise<unknown> = Promise.resolve();
  private callsUnderWay = 0;
  private runsUnderWay = 0;
  private ended: { error: unknown; closed: Promise<void> } | undefined;
  private readonly abort = (): void => {
    void this.end(abortedBy(this.options.signal!));
  };

  private constructor(
    private readonly plan: Plan,
    private readonly options: StartOptions,
    private readonly run: Run,
    private readonly injections: Injections,
    /** What was passed to `checkpoint`, if the simulation started from one. */
    readonly note: unknown,
  ) {}

  /** `start`, on the threads that `staffing` chooses. */
  static async open<M extends AnyModel>(
    model: M,
    given: StartOptions<M>,
    staffing: (plan: Plan, options: StartOptions) => Staffing,
  ): Promise<Simulation<M>> {
    refuseWhileImporting();
    requireModel(model);
    checkOptions(given, ["until"]);
    const checkpoint = given.from && decodeCheckpoint(given.from);
    const position = checkpoint?.position;
    const plan = new Plan(model, startingParams(model, checkpoint, given.params));
    const options = { ...given, from: undefined, seed: given.seed ?? position?.seed ?? 0 } as StartOptions;
    const run = new Run(plan, options, staffing(plan, options));
    const injections = new Injections(plan, position?.injectionCounts);
    const simulation = new Simulation<M>(plan, options, run, injections, position?.note);
    const begun = run.begin(checkpoint);
    options.signal?.addEventListener("abort", simulation.abort);
    if (options.signal?.aborted) simulation.abort();
    await simulation.endOnFailure(begun);
    return simulation;
  }

  /** The virtual time of the last pause. */
  get now(): number {
    return this.run.now;
  }

  /** Runs the events before `time`, or all. Resolves to a result after their outputs are delivered. */
  runUntil(time: number = Infinity): Promise<Result<M>> {
    return this.runThen(time, async (pause) => {
      const { processes } = await this.run.crew.save(false);
      return makeResult(this.plan, pause, processes, await this.run.profile()) as Result<M>;
    });
  }

  /** `runUntil` without the copy of every state, for a program that pauses often. */
  advanceTo(time: number = Infinity): Promise<Pause> {
    return this.runThen(time, async (pause) => pause);
  }

  /** Makes the run that is under way resolve soon, with reason `"paused"`. */
  pause(): void {
    if (this.runsUnderWay > 0) this.run.pause();
  }

  /** Schedules an event from outside the model. It must not come before one that has committed. */
  inject<Type extends EventType<M>>(
    to: number,
    time: number,
    type: Type,
    ...[payload]: PayloadArgument<EventsOf<M>[Type]>
  ): void {
    this.refuseUnlessPaused();
    this.injections.add(to, to + 1, time, type, payload, this.run.lastCommitted);
  }

  /** Injects an event for every process of a kind, in the order of their ids. */
  broadcast<Type extends EventType<M>>(
    kind: KindName<M>,
    time: number,
    type: Type,
    ...[payload]: PayloadArgument<EventsOf<M>[Type]>
  ): void {
    this.refuseUnlessPaused();
    const { first, end } = this.plan.kindNamed(kind);
    if (first < end) this.injections.add(first, end, time, type, payload, this.run.lastCommitted);
  }

  id(kind: KindName<M>, index: number): number {
    return this.plan.id(kind, index);
  }

  /** The reverse of `id`. */
  locate(id: number): { kind: KindName<M>; index: number } {
    const { name, first } = this.plan.kindOf(id);
    return { kind: name as KindName<M>, index: id - first };
  }

  /**
   * The whole simulation as bytes, for `start(model, { from })` on any number of threads. `note` is plain data of the
   * program's own, such as how many outputs it has written, and comes back as the resumed simulation's `note`.
   */
  checkpoint(note?: unknown): Promise<Uint8Array> {
    return this.inTurn(async () => {
      const ownNote = note === undefined ? {} : { note: copyData(note, "note") };
      const snapshot = await this.endOnFailure(this.loadInjections().then(() => this.run.crew.save(true)));
      const { now, lastCommitted } = this.run;
      const position = {
        seed: this.options.seed!,
        params: this.plan.params,
        now,
        lastCommitted,
        injectionCounts: this.injections.counts,
        ...ownNote,
      };
      return encodeCheckpoint(this.plan, position, snapshot);
    });
  }

  /** Ends the threads and frees the memory. Results stay valid. */
  close(): Promise<void> {
    return this.end(new TidewarpError("Closed", "The simulation is closed"));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private runThen<T>(time: number, then: (pause: Pause) => Promise<T>): Promise<T> {
    const advance = async (): Promise<T> => {
      await this.loadInjections();
      const pause = await this.run.advance(time);
      this.injections.forgetBefore(this.run.lastCommitted?.time ?? 0);
      return then({ ...pause, stats: this.run.stats() });
    };
    this.runsUnderWay++;
    return this.inTurn(() => {
      checkEndTime(time, this.now);
      return this.endOnFailure(advance());
    }).finally(() => {
      if (--this.runsUnderWay === 0) this.run.forgetPause();
    });
  }

  private async loadInjections(): Promise<void> {
    const events = this.injections.take();
    if (events !== undefined) await this.run.crew.load({ processes: [], events });
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    this.callsUnderWay++;
    const done = this.turn
      .then(() => (this.ended === undefined ? work() : Promise.reject(this.ended.error)))
      .finally(() => this.callsUnderWay--);
    this.turn = done.then(ignore, ignore);
    return done;
  }

  private async endOnFailure<T>(work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      await this.end(error);
      throw this.ended!.error;
    }
  }

  private end(error: unknown): Promise<void> {
    this.options.signal?.removeEventListener("abort", this.abort);
    return (this.ended ??= { error, closed: this.run.close(error) }).closed;
  }

  private refuseUnlessPaused(): void {
    if (this.ended !== undefined) throw this.ended.error;
    if (this.callsUnderWay > 0)
      throw new TidewarpError(
        "InvalidSend",
        "Events can be injected only between runs: await the call that is under way",
      );
  }
}

function ignore(): void {}

export function abortedBy(signal: AbortSignal): TidewarpError {
  return new TidewarpError("Aborted", "The simulation was aborted", { cause: signal.reason });
}

export function checkEndTime(time: number, now: number): void {
  if (typeof time === "number" && time >= now) return;
  const message = `A run must end at a time from now (${now}) on, not ${show(time)}`;
  throw new TidewarpError("InvalidArgument", message, { value: time });
}

/** A thread that imports a model's module must not start the simulation again. */
export function refuseWhileImporting(): void {
  const { importing } = realm();
  if (importing === undefined) return;
  const cure = "Keep the model in a module of its own, and start the run from another";
  throw new TidewarpError(
    "InvalidModel",
    `${importing} starts a run when it is imported, and threads import it. ${cure}`,
  );
}

/**
 * Runs every `init`, or loads a checkpoint, and resolves to a live simulation.
 *
 * @example
 * const simulation = await start(model, { seed: 1 });
 * await simulation.runUntil(100);
 * simulation.inject(simulation.id("airport", 3), 120, "close");
 * const result = await simulation.runUntil(200);
 * await simulation.close();
 */
export function start<M extends AnyModel>(model: M, options: StartOptions<M> = {}): Promise<Simulation<M>> {
  return Simulation.open(model, options, staff);
}

/**
 * Runs a model, and resolves to its result after all its outputs are delivered.
 *
 * @example
 * const result = await simulate(model, { until: 10_000, seed: 42 });
 * console.log(result.states("airport")[0], result.stats.committed);
 */
export function simulate<M extends AnyModel>(model: M, options: SimulateOptions<M> = {}): Promise<Result<M>> {
  return runOnce(options, (rest) => start(model, rest));
}

/** `simulate`, with the simulation that `open` starts. */
export async function runOnce<M>(
  options: SimulateOptions<M>,
  open: (options: StartOptions<M>) => Promise<Simulation<M>>,
): Promise<Result<M>> {
  checkOptions(options);
  const { until, ...rest } = options;
  const simulation = await open(rest);
  try {
    return await simulation.runUntil(until);
  } finally {
    await simulation.close();
  }
}
