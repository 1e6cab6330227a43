// A timer is an event that its process sent to itself, and that is live only while it is the one armed under its name.
// The kernel drops a disarmed timer when it meets one. Undoing the disarming then puts the record back.
//
// Timers go by their handles, which are negative; 0 is none. A disarming that can be undone holds a reference to its timer.
import { DeskAt, EventAt } from "../../assembly/layout.ts";
import type { Kernel } from "../kernel/kernel.ts";
import type { Attachments } from "../model/attachments.ts";
import type { TimerName } from "../model/definition.ts";
import type { Plan } from "../model/plan.ts";

const SHOWN = DeskAt.Shown / 4;

/** A list that one event has made longer than this is not used again. */
const FEW_CHANGES = 8;

export class Timers {
  /** By id: its only timer, or a map once it has had two at a time. It stays empty until a timer is armed. */
  private armed: (number | Map<TimerName, number>)[] = [];
  /** By the size of a timer's handle. Undefined once it is disarmed. */
  private readonly names: (TimerName | undefined)[] = [];
  /** The records of timers that have left the queue while they may return. */
  private readonly dropped = new Map<number, number[]>();
  /** By slot: the name and the earlier timer of each of its changes. Lists are used again, to spare the garbage collector. */
  private readonly replaced: (TimerName[] | undefined)[];
  private readonly changeCounts: Int32Array;
  private onFirst: (() => void) | undefined;

  constructor(
    private readonly kernel: Kernel,
    private readonly attachments: Attachments,
    private readonly plan: Plan,
    historySlots: number,
  ) {
    this.replaced = new Array(historySlots).fill(undefined);
    this.changeCounts = new Int32Array(historySlots);
  }

  /** Calls `listener` once, as soon as a timer has been armed. */
  onUse(listener: () => void): void {
    if (this.armed.length > 0) listener();
    else this.onFirst = listener;
  }

  /** Undefined unless the handle is that of an armed timer. */
  nameOf(handle: number): TimerName | undefined {
    return handle < 0 ? this.names[-handle] : undefined;
  }

  /** Arms `timer` under a name, and returns the one that it disarms. A negative slot cannot be undone. */
  set(id: number, slot: number, name: TimerName, timer: number): number {
    const old = this.swap(id, name, timer);
    if (old !== 0) this.names[-old] = undefined;
    if (slot >= 0 && old !== timer) this.log(slot, name, old);
    return old;
  }

  clear(): void {
    this.armed.fill(0);
  }

  /** Answers the kernel, which shows the timer's record. One that may yet return is taken only if it is `due`. */
  takeIfDisarmed(timer: number, due: boolean): boolean {
    if (this.names[-timer] !== undefined) return false;
    if (this.attachments.isShared(timer)) {
      if (!due) return false;
      const { words } = this.kernel.desk;
      const record: number[] = new Array(this.plan.eventWords);
      for (let i = 0; i < record.length; i++) record[i] = words[SHOWN + i];
      this.dropped.set(timer, record);
    }
    this.attachments.release(timer);
    return true;
  }

  /** Overwrites the shown record. A timer that the event armed keeps its name, so that it stays to meet its anti-message. */
  undo(id: number, slot: number): void {
    while (this.changeCounts[slot] > 0) {
      const name = this.replaced[slot]![2 * this.changeCounts[slot] - 2];
      const timer = this.pop(slot);
      const record = this.dropped.get(timer);
      this.swap(id, name, timer);
      if (record === undefined) this.release(timer);
      else {
        this.dropped.delete(timer);
        this.kernel.desk.words.set(record, SHOWN);
        this.kernel.exports.enqueueShown();
      }
    }
  }

  /** Returns how many timers the shown event has now disarmed for good, besides itself. */
  commit(slot: number): number {
    let count = 0;
    while (this.changeCounts[slot] > 0) {
      const timer = this.pop(slot);
      if (timer !== 0 && timer !== this.kernel.desk.words[SHOWN + EventAt.Attachment / 4]) count++;
      this.release(timer);
    }
    return count;
  }

  private release(timer: number): void {
    if (timer === 0) return;
    if (!this.attachments.isShared(timer)) this.dropped.delete(timer);
    this.attachments.release(timer);
  }

  private swap(id: number, name: TimerName, timer: number): number {
    const { names } = this;
    if (this.armed.length === 0) {
      this.armed = new Array(this.plan.processCount).fill(0);
      this.onFirst?.();
    }
    if (timer !== 0) {
      // An array with a large gap would turn into a dictionary.
      while (names.length < -timer) names.push(undefined);
      names[-timer] = name;
    }
    let own = this.armed[id];
    if (typeof own === "number") {
      if (own === 0 || isSameName(names[-own]!, name)) return ((this.armed[id] = timer), own);
      if (timer === 0) return 0;
      own = this.armed[id] = new Map([[names[-own]!, own]]);
    }
    const old = own.get(name) ?? 0;
    if (timer === 0) own.delete(name);
    else own.set(name, timer);
    return old;
  }

  private log(slot: number, name: TimerName, old: number): void {
    if (old !== 0) this.attachments.retain(old);
    const at = 2 * this.changeCounts[slot]++;
    if (at === 0) this.kernel.exports.keep(slot, 0);
    const list = (this.replaced[slot] ??= [name, old]);
    list[at] = name;
    list[at + 1] = old;
  }

  /** Forgets the slot's last change, and returns the timer that it replaced. */
  private pop(slot: number): number {
    const list = this.replaced[slot]!;
    const at = 2 * --this.changeCounts[slot];
    list[at] = 0;
    if (at === 0 && list.length > 2 * FEW_CHANGES) this.replaced[slot] = undefined;
    return list[at + 1] as number;
  }
}

/** As a `Map` compares its keys: NaN is itself, and -0 is 0. */
function isSameName(a: TimerName, b: TimerName): boolean {
  return a === b || (a !== a && b !== b);
}
