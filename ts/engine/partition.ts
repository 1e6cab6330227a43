import { type Counter, DeskAt, EventAt, type Notice, Size, Step } from "../../assembly/layout.ts";
import { Kernel, type KernelHost, type KernelSettings } from "../kernel/kernel.ts";
import { HandlerContext } from "../model/context.ts";
import type { TidewarpError } from "../model/errors.ts";
import { type EventKey, initKey, readKey } from "../model/order.ts";
import { copyItems } from "../model/plain-data.ts";
import type { Plan, Route } from "../model/plan.ts";
import { seedWords } from "../random/seed.ts";
import { type PlainEvent, readEvent, Rehearsal } from "../state/rehearsal.ts";
import { type EventRunner, NO_SLOT, type Store } from "../state/store.ts";
import { Attachments } from "./attachments.ts";
import { type EventLoop, eventLoop } from "./event-loop.ts";
import { Intake } from "./intake.ts";
import { Outbox } from "./outbox.ts";
import { Purity } from "./purity.ts";
import { idsByKind, makeStores } from "./stores.ts";
import { Timers } from "./timers.ts";

const SHOWN = DeskAt.Shown / 4;
/** This much in new outputs ends a call of `run`, so that they can be handed over. */
const OUTPUT_BATCH_BYTES = 1 << 18;
/** The kernel looks at its budget between batches, so an event that keeps more than this ends one. */
const BATCHED_BYTES = 1 << 12;

/** What every thread of a run is told. */
export interface PartitionSettings extends KernelSettings {
  seed: number | string;
  checkPurity: boolean | "sample";
  /** Whether anybody listens to outputs. */
  outputs: boolean;
  /** Whether to count events and rollbacks by process. */
  profile: boolean;
}

/** The event after which this thread runs no more, unless it is undone. */
export interface Halt {
  slot: number;
  /** Undefined if it called `ctx.stop()`. */
  error: TidewarpError | undefined;
}

/** The processes of one thread, with their kernel. Everything here is synchronous, and nothing blocks. */
export class Partition {
  readonly kernel: Kernel;
  readonly ctx: HandlerContext;
  /** By kind: the processes of this thread, and their states. */
  readonly ids: Uint32Array[];
  readonly stores: Store[];
  readonly attachments = new Attachments();
  readonly timers: Timers;
  readonly outbox: Outbox;
  readonly intake: Intake;
  readonly optimistic: boolean;
  /** By id, with `profile`: the events that it has run, and the events that its sends have undone. */
  readonly profile: { events: Float64Array; undone: Float64Array } | undefined;
  halt: Halt | undefined;
  /** Hear of the record at `DeskAt.Shown`: while the queue is listed, and with `tracing`. */
  onListed: (() => void) | undefined;
  onNotice: ((notice: Notice) => void) | undefined;
  private readonly purity: Purity;
  /** By route: how its next event is run, and how most are. That the loop calls both keeps V8 from inlining either. */
  private readonly runners: EventRunner[];
  private plainRunners: EventRunner[] = [];
  private loop: EventLoop | undefined;
  private outputMark = 0;
  private postponing = false;

  constructor(
    readonly plan: Plan,
    module: WebAssembly.Module,
    memory: WebAssembly.Memory,
    thread: number,
    private readonly settings: PartitionSettings,
  ) {
    const kernel = (this.kernel = new Kernel(module, memory, thread, settings, this.kernelHost()));
    const seed = seedWords(settings.seed);
    this.optimistic = kernel.threadCount > 1;
    const historySlots = this.optimistic ? settings.historySlots : 0;
    this.ctx = new HandlerContext(plan, seed, kernel.desk);
    const rehearsal = new Rehearsal(plan, seed, this.ctx);
    this.timers = new Timers(kernel, this.attachments, plan, historySlots);
    this.outbox = new Outbox(historySlots);
    this.intake = new Intake(
      this.ctx,
      kernel,
      this.attachments,
      this.timers,
      settings.outputs ? this.outbox : undefined,
      (slot, bytes) => this.keep(slot, bytes),
      () => this.singleOut(),
    );
    this.ids = idsByKind(plan, kernel.owners(plan.processCount), thread);
    this.stores = makeStores(this.ids, {
      ctx: this.ctx,
      rehearsal,
      historySlots,
      stateTable: kernel.stateTable,
      memory: () => kernel.views(),
      reserve: (wordCount) => kernel.exports.reserveZeroed(Math.min(4 * wordCount, 2 ** 32 - 1)) >>> 2,
      logWord: (word) => (this.singleOut(), kernel.exports.logWord(word)),
      keep: (slot, bytes) => this.keep(slot, bytes),
      postpone: () => this.postpone(),
      currentData: () => this.dataAt(this.ctx.at),
      currentEvent: () => this.eventAt(this.ctx.at),
      shownEvent: () => this.eventAt(SHOWN),
    });
    this.runners = plan.routes.map(() => this.carefully);
    this.purity = new Purity(rehearsal, settings.checkPurity);
    if (settings.profile)
      this.profile = { events: new Float64Array(plan.processCount), undone: new Float64Array(plan.processCount) };
  }

  /** Runs `init` for this thread's processes of one kind, from the `from`th up to the `to`th. */
  init(kindIndex: number, from: number, to: number): void {
    const { ctx } = this;
    const kind = this.plan.kinds[kindIndex];
    const ids = this.ids[kindIndex];
    for (let rank = from; rank < to; rank++) {
      const id = ids[rank];
      this.purity.checkInit(id, kind, rank);
      ctx.beginAt(initKey(id), id);
      try {
        this.stores[kindIndex].init(id);
      } catch (thrown) {
        ctx.clear();
        throw this.plan.blame(thrown, id, 0, "init");
      }
      if (ctx.effects !== undefined) this.intake.take(ctx.effects, NO_SLOT);
      this.flush();
    }
  }

  /** Forgets every pending event, and all that it has counted. A partition that keeps history must not have run. */
  clear(): void {
    this.kernel.exports.clear();
    this.attachments.clear();
    this.timers.clear();
    this.intake.chargeMemory();
    this.profile?.events.fill(0);
  }

  resume(until: number): void {
    this.halt = undefined;
    this.kernel.exports.resume(until);
  }

  /** Runs up to `count` events. Returns 0 if it may go on, or else a `Step`. */
  run(count: number): number {
    this.outputMark = this.outbox.bytes + OUTPUT_BATCH_BYTES;
    return (this.loop ??= this.makeLoop())(count);
  }

  /** Call between two calls of `run`. */
  tend(): void {
    const sampled = this.purity.sampleSoon();
    if (sampled !== undefined) this.runners[sampled] = this.carefully;
    this.intake.tend();
    if (this.optimistic) this.kernel.exports.pollSoon();
  }

  /** Hands the kernel the sends that are still on the desk. */
  flush(): void {
    this.kernel.exports.flush(this.ctx.nextSend);
    this.ctx.clear();
  }

  /** No event before this key can still be run or undone, on any thread. */
  gvt(): EventKey {
    return this.optimistic ? this.keyAt(this.kernel.exports.gvtAddress()) : readKey(this.ctx, 0);
  }

  /** The key of the last event that has committed here. It means nothing before one has. */
  lastCommitted(): EventKey {
    return this.keyAt(this.kernel.exports.lastCommittedAddress());
  }

  count(counter: Counter): number {
    return this.kernel.exports.read(counter);
  }

  /** The event whose record is at word `at` of the desk. Its payload must not be changed. */
  eventAt(at: number): PlainEvent {
    return readEvent(this.plan, this.ctx, at, this.dataAt(at));
  }

  private dataAt(at: number): unknown[] | undefined {
    return this.attachments.get(this.ctx.words[at + EventAt.Attachment / 4])?.data;
  }

  private keyAt(address: number): EventKey {
    return readKey(this.kernel.views(), address >>> 2);
  }

  private makeLoop(): EventLoop {
    const { ctx, optimistic } = this;
    const { nextOptimistic, nextAlone } = this.kernel.exports;
    this.plainRunners = this.plan.routes.map((route) => this.runnerFor(route));
    const fetchers = this.stores.flatMap((store) => store.fetch ?? []);
    if (this.plan.routes.some(({ codec }) => codec.attached.length > 0))
      fetchers.push((batchSize) => this.attachments.fetch(ctx.words, batchSize));
    const [next, noSlot] = optimistic ? [nextOptimistic, 0] : [nextAlone, NO_SLOT];
    return eventLoop(ctx, next, noSlot, this.runners, fetchers, {
      singleOut: () => this.singleOut(),
      carefully: this.carefully,
      take: (slot) => this.take(slot),
      finish: (slot) => this.finish(slot),
      fail: (thrown, slot) => this.fail(thrown, slot),
    });
  }

  private runnerFor(route: Route): EventRunner {
    const { ctx, attachments, optimistic } = this;
    const run = this.stores[route.kind.index].runnerFor(route);
    if (route.codec.attached.length === 0) return run;
    const isNeededLater = optimistic || route.commit !== undefined;
    return (slot) => {
      const handle = ctx.words[ctx.at + EventAt.Attachment / 4];
      const data = attachments.get(handle)!.data!;
      run(slot, isNeededLater ? copyItems(data, "payload") : data);
      if (!optimistic && handle > 0) attachments.release(handle);
    };
  }

  private keep(slot: number, bytes: number): void {
    if (bytes > BATCHED_BYTES) this.singleOut();
    this.kernel.exports.keep(slot, bytes);
  }

  private get route(): Route {
    return this.plan.routes[this.ctx.words[this.ctx.at + EventAt.Route / 4]];
  }

  /** Ends the batch with the current event. Call before telling the kernel anything more of it. */
  private singleOut(): void {
    const { ctx } = this;
    if (ctx.words[DeskAt.BatchSize / 4] > 0) {
      const index = ctx.at >> Size.BatchWordShift;
      ctx.words[DeskAt.SendEnds / 4 + index] = ctx.firstSend;
      this.kernel.exports.singleOut(index + 1);
    }
    ctx.endBatch();
  }

  private storeOf(route: number): Store {
    return this.stores[this.plan.routes[route].kind.index];
  }

  /** Runs an event that is a timer, or is to be checked or counted. */
  private readonly carefully: EventRunner = (slot) => {
    const { ctx, purity, profile, route } = this;
    const { index } = route;
    this.singleOut();
    if (purity.isDue(index)) this.checkPurity(slot);
    if (profile !== undefined) profile.events[ctx.self]++;
    else if (!purity.isDue(index)) this.runners[index] = this.plainRunners[index];
    const handle = ctx.words[ctx.at + EventAt.Attachment / 4];
    if (handle < 0) this.timers.set(ctx.self, slot, this.attachments.get(handle)!.timer!, undefined);
    this.plainRunners[index](slot, undefined);
    if (handle < 0 && !this.optimistic) this.attachments.release(handle);
  };

  private checkPurity(slot: number): void {
    try {
      this.purity.check(this.eventAt(0), this.storeOf(this.route.index).state(this.ctx.self), slot);
    } catch (error) {
      // An impure handler is one in any state, so this error need not wait for its event to commit.
      throw (this.kernel.fatal ??= error as Error);
    }
  }

  private take(slot: number): boolean {
    const { ctx } = this;
    const effects = ctx.effects!;
    // Earlier sends of the batch make a deskful smaller, so the limit can fall between two spills.
    if (effects.spilled !== undefined) effects.checkSends(ctx.nextSend - ctx.firstSend);
    if (effects.spilled !== undefined || effects.stopped || this.outbox.bytes + effects.outputBytes > this.outputMark)
      return false;
    this.intake.take(effects, slot);
    ctx.effects = undefined;
    return true;
  }

  private finish(slot: number): number | undefined {
    this.singleOut();
    const effects = this.ctx.effects!;
    this.intake.take(effects, slot);
    if (effects.stopped) this.haltAfter(slot, undefined);
    if (effects.stopped && !this.optimistic) return Step.Paused;
    return effects.stopped || this.outbox.bytes > this.outputMark ? 0 : undefined;
  }

  private fail(thrown: unknown, slot: number): number {
    if (this.kernel.fatal !== undefined) throw this.kernel.fatal;
    this.singleOut();
    const error = this.plan.blame(thrown, this.ctx.self, this.ctx.now, this.route.type);
    this.ctx.clear();
    this.haltAfter(slot, error);
    return this.optimistic ? 0 : Step.Paused;
  }

  private haltAfter(slot: number, error: TidewarpError | undefined): void {
    this.flush();
    if (this.optimistic) this.kernel.exports.haltOpen();
    this.halt = { slot, error };
  }

  private postpone(): boolean {
    this.singleOut();
    this.postponing = true;
    const postponed = this.kernel.exports.postponeOpen() !== 0;
    this.postponing = false;
    return postponed;
  }

  private undone(slot: number, culprit: number): void {
    const { words } = this.ctx;
    const id = words[SHOWN + EventAt.Target / 4];
    const threw = this.halt?.slot === slot && this.halt.error !== undefined;
    if (this.halt?.slot === slot) this.halt = undefined;
    if (!this.postponing) this.storeOf(words[SHOWN + EventAt.Route / 4]).undo(id, slot, threw);
    this.outbox.undo(slot);
    this.timers.undo(id, slot);
    if (this.settings.checkPurity === true) this.purity.detector.undone(slot, this.gvt().time);
    if (this.profile === undefined) return;
    this.profile.events[id]--;
    if (culprit >= 0) this.profile.undone[culprit]++;
  }

  private committed(slot: number): void {
    const { words } = this.ctx;
    if (this.halt?.slot === slot && this.halt.error !== undefined) return;
    this.outbox.commit(slot);
    this.timers.commit(slot);
    this.storeOf(words[SHOWN + EventAt.Route / 4]).commit(words[SHOWN + EventAt.Target / 4], slot);
  }

  private kernelHost(): KernelHost {
    const { attachments } = this;
    return {
      undone: (slot, culprit) => this.undone(slot, culprit),
      committed: (slot) => this.committed(slot),
      takeDisarmed: (handle) => this.timers.takeIfDisarmed(handle),
      listed: () => this.onListed!(),
      noticed: (notice) => this.onNotice?.(notice),
      retain: (handle) => attachments.retain(handle),
      release: (handle) => attachments.release(handle),
      sameData: (handle, other) => attachments.same(handle, other),
      encode: (handle) => attachments.encode(handle),
      decode: (text) => attachments.decode(text),
    };
  }
}
