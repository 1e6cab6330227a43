import { DeskAt, EventAt } from "../../assembly/layout.ts";
import type { Kernel } from "../kernel/kernel.ts";
import type { HandlerContext } from "../model/context.ts";
import type { Attachment, Effects } from "../model/effects.ts";
import { readKey } from "../model/order.ts";
import { NO_SLOT, type StoreHost } from "../state/store.ts";
import type { Attachments } from "./attachments.ts";
import type { Outbox } from "./outbox.ts";
import type { Timers } from "./timers.ts";

/** The kernel hears of disarmed timers between batches, so more than this many end one. */
const BATCHED_DISARMS = 128;

/** Takes in what a handler did besides plain sends, and charges what is kept of it to the memory limit. */
export class Intake {
  private chargedKibibytes = 0;
  private disarmedCount = 0;

  constructor(
    private readonly ctx: HandlerContext,
    private readonly kernel: Kernel,
    private readonly attachments: Attachments,
    private readonly timers: Timers,
    /** Undefined if nobody listens to outputs. */
    private readonly outbox: Outbox | undefined,
    private readonly keep: StoreHost["keep"],
    private readonly singleOut: () => void,
  ) {}

  /** If its sends have spilled, the event must be on the desk alone. */
  take(effects: Effects, slot: number): void {
    const { ctx, kernel } = this;
    const { attachments, timerChanges, outputs } = effects;
    let keptBytes = 0;
    if (outputs !== undefined && this.outbox !== undefined) {
      const key = readKey(ctx, ctx.at);
      if (key.sentAt === Infinity) key.time = -1;
      this.outbox.add(key, ctx.self, slot, outputs, effects.outputBytes);
      keptBytes += effects.outputBytes;
    }
    if (effects.spilled !== undefined) {
      ctx.eachDeskful((_at, sendCount) => {
        if (attachments !== undefined) keptBytes += this.attach(attachments, 0, sendCount);
        kernel.exports.flush(sendCount);
      });
      ctx.nextSend = 0;
    } else if (attachments !== undefined) keptBytes += this.attach(attachments, ctx.firstSend, ctx.nextSend);
    if (timerChanges !== undefined) {
      for (const { name, attachment } of timerChanges)
        this.disarmedCount += +this.timers.set(ctx.self, slot, name, attachment);
    }
    if (keptBytes > 0 && slot !== NO_SLOT) this.keep(slot, keptBytes);
    if (this.disarmedCount > BATCHED_DISARMS) {
      this.singleOut();
      this.tend();
    }
    this.chargeMemory();
  }

  /** Call between batches. */
  tend(): void {
    if (this.disarmedCount > 0) this.kernel.exports.noteDisarmed(this.disarmedCount);
    this.disarmedCount = 0;
    this.chargeMemory();
  }

  chargeMemory(): void {
    const change = Math.floor((this.attachments.bytes + (this.outbox?.bytes ?? 0)) / 1024) - this.chargedKibibytes;
    if (Math.abs(change) < 64) return;
    this.chargedKibibytes += change;
    this.kernel.exports.chargeHost(change);
  }

  /** Gives the sends on the desk handles for their attachments, and returns the size of their data. */
  private attach(attachments: Attachment[], firstSend: number, endSend: number): number {
    const { words, plan } = this.ctx;
    let bytes = 0;
    for (let send = firstSend; send < endSend; send++) {
      const at = (DeskAt.Sends + EventAt.Attachment) / 4 + send * plan.eventWords;
      if (words[at] === 0) continue;
      const attachment = attachments[words[at] - 1];
      words[at] = this.attachments.add(attachment);
      if (attachment.data !== undefined) bytes += attachment.bytes;
    }
    return bytes;
  }
}
