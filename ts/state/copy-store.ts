import { lastSize } from "../model/plain-data.ts";
import type { Route } from "../model/plan.ts";
import { CopyInterval } from "./copy-interval.ts";
import { checkReturned } from "./form.ts";
import { ObjectStore } from "./object-store.ts";
import { Replay } from "./replay.ts";
import { LARGE_BYTES, NO_SLOT } from "./store.ts";

/** `saving: "copy"`: a small state is copied before every event; a large one every few, with silent replay between. */
export class CopyStore extends ObjectStore {
  /** By slot: the state before the event, or the replay that it was added to. */
  private readonly saved: unknown[] = new Array(this.host.historySlots).fill(undefined);
  /** By slot: the replay that the event's copy took over from. */
  private readonly replaced: (Replay | undefined)[] = new Array(this.host.historySlots).fill(undefined);
  /** By slot: a copy of the usual shape, to be overwritten by the next. */
  private readonly spares: unknown[] = new Array(this.host.historySlots).fill(undefined);
  /** By index. It stays empty while every state is copied for each event. */
  private replays: (Replay | undefined)[] = [];
  private readonly costs = new CopyInterval();

  run(route: Route, id: number, slot: number, data: unknown): void {
    const state = this.states[id - this.first] ?? this.state(id);
    if (slot !== NO_SLOT && !this.saveBefore(id, slot, state)) return;
    const returned = route.call(state, data, this.ctx);
    if (returned !== undefined) checkReturned(returned, state);
    this.checkPlain(id, state);
  }

  undo(id: number, slot: number, _threw: boolean): void {
    this.states[id - this.first] = this.stepBack(id, slot);
  }

  override commit(_id: number, slot: number): void {
    this.replaced[slot]?.retire();
    this.saved[slot] = this.replaced[slot] = undefined;
  }

  override state(id: number): unknown {
    const index = id - this.first;
    if (this.states[index] === undefined) {
      const replay = this.replays[index]!;
      const copy = this.form.copy(replay.base);
      const began = performance.now();
      this.states[index] = replay.rebuild(this.host.rehearsal, copy);
      this.costs.noteRebuild(performance.now() - began, replay.length);
    }
    return this.states[index];
  }

  /** Returns false if the event was put off. */
  protected saveBefore(id: number, slot: number, state: unknown): boolean {
    if (this.replays.length > 0 || !this.isUsual(id)) return this.saveAny(id, slot, state);
    this.saved[slot] = this.spares[slot] = this.shape.copy(state, this.spares[slot]);
    return true;
  }

  /** Takes back what `saveBefore` did, and returns the state before the event, or undefined if it must be rebuilt. */
  protected stepBack(id: number, slot: number): unknown {
    const saved = this.saved[slot];
    const replay = saved instanceof Replay ? saved : undefined;
    replay?.pop(this.ctx.plan.eventWords);
    // A replay with no events left gives way to the one before it, which ends in the same state.
    const before = replay?.length === 0 || replay === undefined ? this.replaced[slot] : replay;
    if (this.replays.length > 0) this.replays[id - this.first] = before ?? replay;
    this.saved[slot] = this.replaced[slot] = this.spares[slot] = undefined;
    return replay === undefined ? saved : undefined;
  }

  /** How many events may share a copy of this size; 1 for a copy of its own. */
  protected intervalFor(bytes: number): number {
    return this.costs.choose(bytes);
  }

  protected saveAny(id: number, slot: number, state: unknown): boolean {
    const index = id - this.first;
    const last = this.replays.length > 0 ? this.replays[index] : undefined;
    let replay = last;
    this.costs.noteEvent();
    if (last === undefined || last.length >= last.interval) {
      const copy = this.timedCopy(id, state);
      if (copy === undefined && last === undefined) return !this.host.postpone();
      if (copy !== undefined) {
        const interval = this.intervalFor(lastSize.bytes);
        if (interval > 1 && this.replays.length === 0) this.replays = new Array(this.states.length).fill(undefined);
        replay = interval > 1 ? new Replay(copy, interval) : undefined;
        if (this.replays.length > 0) this.replays[index] = replay;
        this.saved[slot] = copy;
        this.replaced[slot] = last;
        if (last !== undefined || lastSize.bytes > LARGE_BYTES) this.host.keep(lastSize.bytes);
      }
    }
    if (replay !== undefined) {
      replay.push(this.ctx, this.host.currentData());
      this.saved[slot] = replay;
    }
    return true;
  }

  private timedCopy(id: number, state: unknown): unknown {
    if (this.isFlat(id)) {
      lastSize.bytes = 0;
      return this.isUsual(id) ? this.shape.copy(state, undefined) : { ...(state as object) };
    }
    if (!this.costs.timesNextCopy()) return this.tryCopy(state);
    const began = performance.now();
    const copy = this.tryCopy(state);
    this.costs.noteCopy(performance.now() - began, lastSize.bytes);
    return copy;
  }
}
