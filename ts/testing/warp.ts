import { Injections } from "../engine/injections.ts";
import { checkOptions, type SimulateOptions, type StartOptions } from "../engine/options.ts";
import { makeResult, type Pause } from "../engine/result.ts";
import { loadSnapshot } from "../engine/snapshot.ts";
import { entriesOf } from "../model/check-definition.ts";
import type { PayloadArgument } from "../model/definition.ts";
import { show, TidewarpError } from "../model/errors.ts";
import { type AnyModel, type EventsOf, type OutputOf, requireModel, type StatesOf } from "../model/model.ts";
import { compareKeys } from "../model/order.ts";
import { resolveParams } from "../model/params.ts";
import { Plan } from "../model/plan.ts";
import { seedWords } from "../random/seed.ts";
import { parkCursor } from "../state/field-access.ts";
import { Rehearsal } from "../state/rehearsal.ts";
import type { Table } from "../state/table.ts";
import { WarpKernels } from "./warp-kernels.ts";
import { committedOutputs } from "./warp-outputs.ts";
import type { WarpEntry, WarpMessage } from "./warp-trace.ts";

export type { WarpEntry, WarpMessage };

const OPTIONS = ["seed", "params", "until", "cancellation", "checkPurity"] as const;
/** Each pair of processes has two links. */
const MOST_PROCESSES = 64;

/** Options of `Warp.make`. Each means what it does for `simulate`. */
export type WarpOptions<M = AnyModel> = Pick<SimulateOptions<M>, (typeof OPTIONS)[number]>;

type KindName<M> = keyof StatesOf<M> & string;

/**
 * The real kernel, stepped by hand. Each process runs as if on a thread of its own, and a message to another process
 * is held until you deliver it.
 *
 * @example
 * const warp = Warp.make(model);
 * warp.step(0);
 * warp.inject(0, 5, "add", { amount: 1 });
 * warp.step(0);
 * warp.trace.filter(({ kind }) => kind === "rolledBack");
 */
export class Warp<M = AnyModel> {
  private readonly injections: Injections;
  private readonly rehearsal: Rehearsal;
  private readonly rows: { row: OutputOf<M>; time: number; id: number }[] = [];
  private broken: { error: unknown } | undefined;
  private closed = false;

  private constructor(
    private readonly plan: Plan,
    private readonly kernels: WarpKernels,
  ) {
    this.injections = new Injections(plan);
    this.rehearsal = new Rehearsal(plan, seedWords(0));
  }

  /** Runs every `init`, and delivers what they send. */
  static make<M extends AnyModel>(model: M, options: WarpOptions<M> = {}): Warp<M> {
    requireModel(model);
    entriesOf("InvalidOption", "The options", options, OPTIONS);
    checkOptions(options);
    const plan = new Plan(model, resolveParams(model.params, options.params));
    if (plan.processCount > MOST_PROCESSES) {
      const message = `Warp steps at most ${MOST_PROCESSES} processes, and the model has ${plan.processCount}`;
      throw new TidewarpError("InvalidModel", message, { value: plan.processCount });
    }
    return new Warp(plan, new WarpKernels(plan, options as StartOptions, options.until ?? Infinity));
  }

  /** All that has happened since `init`. It only grows. */
  get trace(): readonly WarpEntry[] {
    return this.kernels.trace.entries;
  }

  /** The events and anti-messages on their way, in the order sent. */
  get inFlight(): WarpMessage[] {
    return [...this.kernels.network.held.keys()];
  }

  /** Global virtual time, as of the last `collect`. */
  get gvt(): number {
    return this.use(() => this.kernels.partitions[0]?.gvt().time ?? Infinity);
  }

  /** Whether `collect` has reached the end: `until`, a `stop()`, an exception, or no event left. */
  get finished(): boolean {
    return this.kernels.finished;
  }

  /** The outputs that have committed, in event order. */
  get outputs(): readonly { row: OutputOf<M>; time: number; id: number }[] {
    return this.rows;
  }

  id(kind: KindName<M>, index: number): number {
    return this.plan.id(kind, index);
  }

  /** A copy of a process's state, which may yet be rolled back unless the run has finished. */
  state<Name extends KindName<M>>(kind: Name, index: number): StatesOf<M>[Name] {
    const id = this.id(kind, index);
    const { index: kindIndex } = this.plan.kindOf(id);
    const { stores, ids } = this.kernels.partitions[id];
    return this.use(() => {
      if (!this.finished) return this.rehearsal.forms[kindIndex].toData(stores[kindIndex].state(id));
      const tables: Table[] = [];
      tables[kindIndex] = { id: ids[kindIndex], columns: stores[kindIndex].save(ids[kindIndex]) };
      return makeResult(this.plan, {} as Pause, tables, undefined).state(kind as never, 0);
    }) as StatesOf<M>[Name];
  }

  /** What waits in a process's queue, first event first. */
  pending(id: number): WarpMessage[] {
    this.plan.kindOf(id);
    return this.use(() => this.kernels.pending(id));
  }

  /** Runs a process's first event, after a rollback if it is a straggler. Returns it, or undefined if none may run. */
  step(id: number): WarpMessage | undefined {
    this.plan.kindOf(id);
    const partition = this.kernels.partitions[id];
    const { length } = this.trace;
    this.use(() => {
      if (this.finished) return;
      partition.run(1);
      partition.flush();
      this.kernels.settle(id);
    });
    return this.trace.slice(length).find(({ kind }) => kind === "ran")?.message;
  }

  /** Puts a message of `inFlight` in its target's queue. An anti-message takes its twin along, and acts at once. */
  deliver(message: WarpMessage): void {
    const { held } = this.kernels.network;
    if (!held.has(message)) {
      throw new TidewarpError("InvalidArgument", `deliver takes a message of inFlight, not ${show(message)}`, {
        value: message,
      });
    }
    const twin = message.anti ? this.kernels.trace.twinOf(message) : undefined;
    this.use(() => {
      if (twin !== undefined && held.has(twin)) this.kernels.deliver(twin);
      this.kernels.deliver(message);
    });
  }

  /** Queues an event from outside the model, at any time that GVT has not passed. */
  inject<Type extends keyof EventsOf<M> & string>(
    to: number,
    time: number,
    type: Type,
    ...[payload]: PayloadArgument<EventsOf<M>[Type]>
  ): void {
    const { partitions, trace } = this.kernels;
    this.plan.kindOf(to, "InvalidSend");
    const gvt = this.use(() => partitions[to].gvt());
    const key = { time, depth: 0, sentAt: time, sender: -1, sequence: this.injections.counts.get(time) ?? 0 };
    if (this.finished || (time >= 0 && compareKeys(key, gvt) < 0)) {
      const why = this.finished ? "the run has finished" : `GVT is ${gvt.time}`;
      const message = `An event cannot be injected at time ${show(time)}: ${why}. collect(limit) keeps GVT back`;
      throw new TidewarpError("InvalidSend", message, { process: to, time, type, value: time });
    }
    this.injections.add(to, to + 1, time, type, payload, undefined);
    const events = this.injections.take();
    if (events === undefined) return;
    this.use(() => {
      loadSnapshot(partitions[to], { processes: [], events });
      trace.add("injected", to, this.kernels.shown(to));
    });
  }

  /**
   * Computes GVT, commits what lies behind it and frees its history. GVT does not pass `limit`, so events can still be
   * injected from there on. Returns GVT, or throws what a handler threw if that event has committed.
   */
  collect(limit: number = Infinity): number {
    if (!(typeof limit === "number" && limit >= 0))
      throw new TidewarpError("InvalidArgument", `A limit must be a time, not ${show(limit)}`, { value: limit });
    this.use(() => {
      if (this.finished) return;
      const { partitions } = this.kernels;
      this.kernels.collect(limit);
      for (const output of committedOutputs<OutputOf<M>>(partitions, this.finished)) this.rows.push(output);
      const error = this.finished && partitions.find(({ halt }) => halt?.error)?.halt!.error;
      if (error) throw error;
    });
    return this.gvt;
  }

  /** Frees the kernels' memory for the next run. `trace` and `outputs` stay valid. */
  close(): void {
    if (!this.closed) this.kernels.close();
    this.closed = true;
  }

  /** An error from inside a kernel ends the run: every later call throws it again. */
  private use<T>(work: () => T): T {
    if (this.closed) throw new TidewarpError("Closed", "The warp is closed");
    if (this.broken !== undefined) throw this.broken.error;
    try {
      return work();
    } catch (error) {
      this.broken = { error };
      throw error;
    } finally {
      parkCursor();
    }
  }
}
