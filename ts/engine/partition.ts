import { type Counter, DeskAt, EventAt, type Notice, Size, Step } from "../../assembly/layout.ts";
import { Kernel, type KernelHost, type KernelSettings } from "../kernel/kernel.ts";
import type { HandlerContext } from "../model/context.ts";
import { firstDifference } from "../model/difference.ts";
import type { TidewarpError } from "../model/errors.ts";
import { type EventKey, initKey, readKey } from "../model/order.ts";
import type { Plan, Route } from "../model/plan.ts";
import { seedWords } from "../random/seed.ts";
import { type PlainEvent, readEvent, Rehearsal } from "../state/rehearsal.ts";
import { NO_SLOT, type Store } from "../state/store.ts";
import { decodeAttachment, encodeAttachment } from "./attachment-text.ts";
import { type EventLoop, eventLoop } from "./event-loop.ts";
import { Intake } from "./intake.ts";
import { Purity } from "./purity.ts";
import { Runners } from "./runners.ts";
import { idsByKind, makeStores } from "./stores.ts";

const SHOWN = DeskAt.Shown / 4;
/** This much in new outputs ends a call of `run`, so that they can be handed over. */
const OUTPUT_BATCH_BYTES = 1 << 18;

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
  readonly intake: Intake;
  readonly optimistic: boolean;
  /** By id, with `profile`: the events that it has run, and the events that its sends have undone. */
  readonly profile: { events: Float64Array; undone: Float64Array } | undefined;
  halt: Halt | undefined;
  /** Hear of the record at `DeskAt.Shown`: while the queue is listed, and with `tracing`. */
  onListed: (() => void) | undefined;
  onNotice: ((notice: Notice) => void) | undefined;
  private readonly purity: Purity;
  private runners: Runners | undefined;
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
    this.intake = new Intake(plan, seed, kernel, historySlots, settings.outputs);
    this.ctx = this.intake.ctx;
    const rehearsal = new Rehearsal(plan, seed, this.ctx);
    this.ids = idsByKind(plan, kernel.owners(plan.processCount), thread);
    this.stores = makeStores(this.ids, {
      ctx: this.ctx,
      rehearsal,
      historySlots,
      stateTable: kernel.stateTable,
      memory: () => kernel.views(),
      reserve: (wordCount) => kernel.exports.reserveZeroed(Math.min(4 * wordCount, 2 ** 32 - 1)) >>> 2,
      logWord: (word) => (this.singleOut(), kernel.exports.logWord(word)),
      keep: (slot, bytes) => this.intake.keep(slot, bytes),
      postpone: () => this.postpone(),
      currentData: () => this.dataAt(this.ctx.at),
      currentEvent: () => this.eventAt(this.ctx.at),
      shownEvent: () => this.eventAt(SHOWN),
    });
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
        this.intake.abandon();
        throw this.plan.blame(thrown, id, 0, "init");
      }
      if (ctx.looseEnds !== undefined) this.tieLooseEnds();
      this.flush();
    }
  }

  /** Forgets every pending event, and all that it has counted. A partition that keeps history must not have run. */
  clear(): void {
    this.kernel.exports.clear();
    this.intake.attachments.clear();
    this.intake.timers.clear();
    this.intake.tellKernel();
    this.profile?.events.fill(0);
  }

  resume(until: number): void {
    this.halt = undefined;
    this.kernel.exports.resume(until);
  }

  /** Runs up to `count` events. Returns 0 if it may go on, or else a `Step`. */
  run(count: number): number {
    this.outputMark = this.intake.outbox.bytes + OUTPUT_BATCH_BYTES;
    return (this.loop ??= this.makeLoop())(count);
  }

  /** Call between two calls of `run`. */
  tend(): void {
    this.runners?.sampleSoon();
    this.intake.tellKernel();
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

  dataAt(at: number): unknown[] | undefined {
    return this.intake.attachments.dataOf(this.ctx.words[at + EventAt.Attachment / 4]);
  }

  private keyAt(address: number): EventKey {
    return readKey(this.kernel.views(), address >>> 2);
  }

  private makeLoop(): EventLoop {
    const { next: runners, fetchers } = (this.runners = new Runners(this, this.purity));
    const { nextOptimistic, nextAlone } = this.kernel.exports;
    const [next, noSlot] = this.optimistic ? [nextOptimistic, 0] : [nextAlone, NO_SLOT];
    return eventLoop(this.ctx, next, noSlot, runners, fetchers, {
      singleOut: () => this.singleOut(),
      finish: () => this.finish(),
      fail: (thrown) => this.fail(thrown),
    });
  }

  /** That of the current event. */
  get route(): Route {
    return this.plan.routes[this.ctx.words[this.ctx.at + EventAt.Route / 4]];
  }

  /** Ends the batch with the current event. Call before telling the kernel anything more of it. */
  singleOut(): void {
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

  /** The current event must be on the desk alone. */
  private tieLooseEnds(): void {
    const { ctx } = this;
    if (ctx.looseEnds!.spilled !== undefined) {
      ctx.eachDeskful((_at, sendCount) => this.kernel.exports.flush(sendCount));
      ctx.nextSend = 0;
    }
    this.intake.tellKernel();
  }

  private finish(): number | undefined {
    this.singleOut();
    this.tieLooseEnds();
    if (this.ctx.looseEnds!.stopped) return this.haltAfter(undefined);
    return this.intake.outbox.bytes > this.outputMark ? 0 : undefined;
  }

  private fail(thrown: unknown): number {
    if (this.kernel.fatal !== undefined) throw this.kernel.fatal;
    this.singleOut();
    const error = this.plan.blame(thrown, this.ctx.self, this.ctx.now, this.route.type);
    this.intake.abandon();
    return this.haltAfter(error);
  }

  private haltAfter(error: TidewarpError | undefined): number {
    this.flush();
    if (this.optimistic) this.kernel.exports.haltOpen();
    this.halt = { slot: this.ctx.slot, error };
    return this.optimistic ? 0 : Step.Paused;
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
    this.intake.outbox.undo(this.ctx, SHOWN, slot);
    this.intake.timers.undo(id, slot);
    if (this.settings.checkPurity === true) this.purity.detector.undone(slot, this.gvt().time);
    if (this.profile === undefined) return;
    this.profile.events[id]--;
    if (culprit >= 0) this.profile.undone[culprit]++;
  }

  private committed(slot: number): void {
    const { words } = this.ctx;
    if (this.halt?.slot === slot && this.halt.error !== undefined) return;
    this.intake.commit(slot);
    this.storeOf(words[SHOWN + EventAt.Route / 4]).commit(words[SHOWN + EventAt.Target / 4], slot);
  }

  private kernelHost(): KernelHost {
    const dataOf = (handle: number): unknown => this.intake.attachments.dataOf(handle);
    return {
      undone: (slot, culprit) => this.undone(slot, culprit),
      committed: (slot) => this.committed(slot),
      takeDisarmed: (handle, due) => this.intake.timers.takeIfDisarmed(handle, due !== 0),
      listed: () => this.onListed!(),
      noticed: (notice) => this.onNotice?.(notice),
      retain: (handle) => this.intake.attachments.retain(handle),
      release: (handle) => this.intake.attachments.release(handle),
      sameData: (handle, other) => firstDifference(dataOf(handle), dataOf(other), "") === undefined,
      encode: (handle) => encodeAttachment(this.intake.attachments, handle),
      decode: (text) => decodeAttachment(this.intake.attachments, text),
    };
  }
}
