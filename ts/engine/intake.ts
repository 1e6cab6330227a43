import { DeskAt, EventAt, Size } from "../../assembly/layout.ts";
import type { Kernel } from "../kernel/kernel.ts";
import { Attachments } from "../model/attachments.ts";
import { HandlerContext } from "../model/context.ts";
import type { TimerName } from "../model/definition.ts";
import type { Keeper } from "../model/effects.ts";
import type { Plan } from "../model/plan.ts";
import type { SeedWords } from "../random/seed.ts";
import { Outbox } from "./outbox.ts";
import { Timers } from "./timers.ts";

/** The kernel hears of memory and of disarmed timers between batches, so this much news ends one. */
const BATCHED_BYTES = 1 << 14;
/** An event that holds less is not worth a call when it commits: the length of the history bounds what all such hold. */
const UNCOUNTED_BYTES = 256;

/** Keeps one thread's payloads, timers and outputs as its handlers make them, and charges them to the memory limit. */
export class Intake implements Keeper {
  readonly ctx: HandlerContext;
  readonly attachments = new Attachments();
  readonly timers: Timers;
  readonly outbox: Outbox;
  /** Whether the batch on the desk has a timer in it. */
  batchHasTimers = false;
  private untoldBytes = 0;
  private chargedKibibytes = 0;
  /** Timers that a sweep could take, and that the kernel has yet to hear of. */
  private disarmedCount = 0;

  constructor(
    plan: Plan,
    seed: SeedWords,
    private readonly kernel: Kernel,
    historySlots: number,
    /** Whether anybody listens to outputs. */
    private readonly keepsOutputs: boolean,
  ) {
    this.ctx = new HandlerContext(plan, seed, kernel.desk, this);
    this.timers = new Timers(kernel, this.attachments, plan, historySlots);
    this.outbox = new Outbox(historySlots);
  }

  hold(bytes: number, total: number): void {
    this.keep(total > UNCOUNTED_BYTES ? this.ctx.slot : -1, bytes);
  }

  /** Counts `bytes` as held until the event in `slot` commits, if it has one. */
  keep(slot: number, bytes: number): void {
    if (slot >= 0) this.kernel.exports.keep(slot, bytes);
    if ((this.untoldBytes += bytes) > BATCHED_BYTES) this.ctx.endBatchSoon();
  }

  setTimer(name: TimerName, handle: number): void {
    const { ctx } = this;
    const old = this.timers.set(ctx.self, ctx.slot, name, handle);
    if (old === 0) return;
    if (ctx.slot < 0) this.disarmedCount++;
    if (this.batchHasTimers && this.isLaterInBatch(old)) ctx.cutOff = 0;
  }

  output(row: unknown, bytes: number): void {
    if (this.keepsOutputs) this.outbox.add(this.ctx, row, bytes);
  }

  commit(slot: number): void {
    this.disarmedCount += this.timers.commit(slot);
  }

  /** Takes back what the current event did before it threw: its timers only if the run may go on. It must be on the desk alone. */
  abandon(): void {
    const { ctx } = this;
    this.timers.undo(ctx.self, ctx.slot);
    this.outbox.undo(ctx, ctx.at, ctx.slot);
    ctx.eachDeskful((first, sendCount) => {
      for (let i = 0; i < sendCount; i++) {
        const handle = ctx.words[first + i * ctx.plan.eventWords + EventAt.Attachment / 4];
        if (handle !== 0) this.attachments.release(handle);
      }
    });
    ctx.clear();
  }

  /** Call between batches. */
  tellKernel(): void {
    if (this.disarmedCount > 0) this.kernel.exports.noteDisarmed(this.disarmedCount);
    this.disarmedCount = this.untoldBytes = 0;
    const change = Math.floor((this.attachments.bytes + this.outbox.bytes) / 1024) - this.chargedKibibytes;
    if (Math.abs(change) < 64) return;
    this.chargedKibibytes += change;
    this.kernel.exports.chargeHost(change);
  }

  private isLaterInBatch(timer: number): boolean {
    const { words, at } = this.ctx;
    for (let i = words[DeskAt.BatchSize / 4]; --i > at >> Size.BatchWordShift;)
      if (words[(i << Size.BatchWordShift) + EventAt.Attachment / 4] === timer) return true;
    return false;
  }
}
