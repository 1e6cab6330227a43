// A timer is an event that its process sent to itself, and that is live only while it is the one armed under its name.
// The kernel drops a disarmed timer when it meets one. Undoing the disarming then puts the record back.
import { DeskAt, EventAt } from "../../assembly/layout.ts";
import type { Kernel } from "../kernel/kernel.ts";
import type { TimerName } from "../model/definition.ts";
import type { Attachment } from "../model/effects.ts";
import type { Plan } from "../model/plan.ts";
import type { Attachments } from "./attachments.ts";

const SHOWN = DeskAt.Shown / 4;

/** A list that one event has made longer than this is not used again. */
const FEW_CHANGES = 8;

export class Timers {
  /** By id: its only timer, or a map once it has had two at a time. It stays empty until a timer is armed. */
  private armed: (Attachment | Map<TimerName, Attachment> | undefined)[] = [];
  /** By slot: the name and the earlier timer of each of its changes. Lists are used again, to spare the garbage collector. */
  private readonly replaced: (unknown[] | undefined)[];
  private readonly changeCounts: Int32Array;

  constructor(
    private readonly kernel: Kernel,
    private readonly attachments: Attachments,
    private readonly plan: Plan,
    historySlots: number,
  ) {
    this.replaced = new Array(historySlots).fill(undefined);
    this.changeCounts = new Int32Array(historySlots);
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
      const at = 2 * this.changeCounts[slot]++;
      if (at === 0) this.kernel.exports.keep(slot, 0);
      const list = (this.replaced[slot] ??= [name, old]);
      list[at] = name;
      list[at + 1] = old;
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
    while (this.changeCounts[slot] > 0) {
      const name = this.replaced[slot]![2 * this.changeCounts[slot] - 2] as TimerName;
      const timer = this.pop(slot);
      this.set(id, -1, name, timer);
      if (timer?.dropped === undefined) continue;
      const { words } = this.kernel.desk;
      words.set(timer.dropped, SHOWN);
      words[SHOWN + EventAt.Attachment / 4] = this.attachments.add(timer);
      timer.dropped = undefined;
      this.kernel.exports.enqueueShown();
    }
  }

  commit(slot: number): void {
    while (this.changeCounts[slot] > 0) {
      const timer = this.pop(slot);
      if (timer !== undefined) timer.mayReturn = false;
    }
  }

  /** Forgets the slot's last change, and returns the timer that it replaced. */
  private pop(slot: number): Attachment | undefined {
    const list = this.replaced[slot]!;
    const at = 2 * --this.changeCounts[slot];
    const timer = list[at + 1] as Attachment | undefined;
    list[at] = list[at + 1] = undefined;
    if (at === 0 && list.length > 2 * FEW_CHANGES) this.replaced[slot] = undefined;
    return timer;
  }
}
