import { DeskAt, EventAt } from "../../assembly/layout.ts";
import type { Kernel } from "../kernel/kernel.ts";
import type { HandlerContext } from "../model/context.ts";
import type { Attachment, Effects } from "../model/effects.ts";
import { readKey } from "../model/order.ts";
import { NO_SLOT } from "../state/store.ts";
import type { Attachments } from "./attachments.ts";
import type { Outbox } from "./outbox.ts";
import type { Timers } from "./timers.ts";

/** Takes in what a handler did besides plain sends, and charges what is kept of it to the memory limit. */
export class Intake {
  private chargedKibibytes = 0;

  constructor(
    private readonly ctx: HandlerContext,
    private readonly kernel: Kernel,
    private readonly attachments: Attachments,
    private readonly timers: Timers,
    /** Undefined if nobody listens to outputs. */
    private readonly outbox: Outbox | undefined,
  ) {}

  /** The event must be on the desk alone. */
  take(effects: Effects, slot: number): void {
    const { ctx, kernel } = this;
    const { attachments, timerChanges, outputs } = effects;
    let keptBytes = 0;
    if (outputs !== undefined && this.outbox !== undefined) {
      const key = readKey(ctx, 0);
      if (key.sentAt === Infinity) key.time = -1;
      this.outbox.add(key, ctx.self, slot, outputs, effects.outputBytes);
      keptBytes += effects.outputBytes;
    }
    if (effects.spilled !== undefined) {
      ctx.eachDeskful((_at, sendCount) => {
        if (attachments !== undefined) keptBytes += this.attach(attachments, sendCount);
        kernel.exports.flush(sendCount);
      });
      ctx.nextSend = 0;
    } else if (attachments !== undefined) keptBytes += this.attach(attachments, ctx.nextSend);
    if (timerChanges !== undefined) {
      let disarmed = 0;
      for (const { name, attachment } of timerChanges) disarmed += +this.timers.set(ctx.self, slot, name, attachment);
      if (disarmed > 0) kernel.exports.noteDisarmed(disarmed);
    }
    if (keptBytes > 0 && slot !== NO_SLOT) kernel.exports.keepOpen(keptBytes);
    this.chargeMemory();
  }

  chargeMemory(): void {
    const change = Math.floor((this.attachments.bytes + (this.outbox?.bytes ?? 0)) / 1024) - this.chargedKibibytes;
    if (Math.abs(change) < 64) return;
    this.chargedKibibytes += change;
    this.kernel.exports.chargeHost(change);
  }

  /** Gives the sends on the desk handles for their attachments, and returns the size of their data. */
  private attach(attachments: Attachment[], sendCount: number): number {
    const { words, plan } = this.ctx;
    let bytes = 0;
    for (let i = 0, at = (DeskAt.Sends + EventAt.Attachment) / 4; i < sendCount; i++, at += plan.eventWords) {
      if (words[at] === 0) continue;
      const attachment = attachments[words[at] - 1];
      words[at] = this.attachments.add(attachment);
      if (attachment.data !== undefined) bytes += attachment.bytes;
    }
    return bytes;
  }
}
