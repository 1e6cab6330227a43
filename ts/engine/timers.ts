// A timer is an event that its process sent to itself, and that is live only while it is the one armed under its name.
// The kernel drops a disarmed timer when it meets one. Undoing the disarming then puts the record back.
import { DeskAt, EventAt } from "../../assembly/layout.ts";
import type { Kernel } from "../kernel/kernel.ts";
import type { TimerName } from "../model/definition.ts";
import type { Attachment } from "../model/effects.ts";
import type { Plan } from "../model/plan.ts";
import type { Attachments } from "./attachments.ts";

const SHOWN = DeskAt.Shown / 4;

/** A timer that was armed under a name, or none. */
interface Replaced {
  name: TimerName;
  timer: Attachment | undefined;
  earlier: Replaced | undefined;
}

export class Timers {
  /** By id: its only timer, or a map once it has had two at a time. It stays empty until a timer is armed. */
  private armed: (Attachment | Map<TimerName, Attachment> | undefined)[] = [];
  /** By slot: what the event replaced, latest first. */
  private readonly replaced: (Replaced | undefined)[];

  constructor(
    private readonly kernel: Kernel,
    private readonly attachments: Attachments,
    private readonly plan: Plan,
    historySlots: number,
  ) {
    this.replaced = new Array(historySlots).fill(undefined);
  }

  /** Arms `timer` under a name, or nothing. Returns whether another was armed. A negative slot cannot be undone. */
  set(id: number, slot: number, name: TimerName, timer: Attachment | undefined): boolean {
    const old = this.swap(id, name, timer);
    if (old !== undefined) {
      old.armed = false;
      old.mayReturn = slot >= 0;
    }
    if (timer !== undefined) timer.armed = true;
    if (slot >= 0) {
      if (this.replaced[slot] === undefined) this.kernel.exports.keep(slot, 0);
      this.replaced[slot] = { name, timer: old, earlier: this.replaced[slot] };
    }
    return old !== undefined;
  }

  clear(): void {
    this.armed = [];
  }

  private swap(id: number, name: TimerName, timer: Attachment | undefined): Attachment | undefined {
    if (this.armed.length === 0) this.armed = new Array(this.plan.processCount);
    let own = this.armed[id];
    if (!(own instanceof Map)) {
      if (own === undefined || own.timer === name) return ((this.armed[id] = timer), own);
      own = this.armed[id] = new Map([[own.timer!, own]]);
    }
    const old = own.get(name);
    if (timer === undefined) own.delete(name);
    else own.set(name, timer);
    return old;
  }

  /** Answers the kernel, which shows the timer's record. */
  takeIfDisarmed(handle: number): boolean {
    const { words } = this.kernel.desk;
    const timer = this.attachments.get(handle)!;
    if (timer.armed) return false;
    if (timer.mayReturn) {
      const record: number[] = (timer.dropped = new Array(this.plan.eventWords));
      for (let i = 0; i < record.length; i++) record[i] = words[SHOWN + i];
    }
    this.attachments.release(handle);
    return true;
  }

  /** Overwrites the shown record. */
  undo(id: number, slot: number): void {
    for (let step = this.replaced[slot]; step !== undefined; step = step.earlier) {
      const { name, timer } = step;
      this.set(id, -1, name, timer);
      if (timer?.dropped === undefined) continue;
      const { words } = this.kernel.desk;
      words.set(timer.dropped, SHOWN);
      words[SHOWN + EventAt.Attachment / 4] = this.attachments.add(timer);
      timer.dropped = undefined;
      this.kernel.exports.enqueueShown();
    }
    this.replaced[slot] = undefined;
  }

  commit(slot: number): void {
    for (let step = this.replaced[slot]; step !== undefined; step = step.earlier)
      if (step.timer) step.timer.mayReturn = false;
    this.replaced[slot] = undefined;
  }
}
