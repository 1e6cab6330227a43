import { generateAround, repeating } from "../model/caller.ts";
import type { Handler } from "../model/definition.ts";
import { checkData, lastSize } from "../model/plain-data.ts";
import type { Route } from "../model/plan.ts";
import { CopyInterval } from "./copy-interval.ts";
import { EventLog } from "./event-log.ts";
import { noShape } from "./flat-shape.ts";
import { checkReturned } from "./form.ts";
import { ObjectStore, USUAL } from "./object-store.ts";
import { Replay } from "./replay.ts";
import { type EventRunner, LARGE_BYTES, NO_SLOT } from "./store.ts";

const IN_SPARE = /* @__PURE__ */ Symbol();

/** `saving: "copy"`: a small state is copied before every event; a large one every few, with silent replay between. */
export class CopyStore extends ObjectStore {
  /** By slot: the state before the event, `IN_SPARE`, or the replay that the event was added to. */
  private readonly saved: unknown[] = new Array(this.host.historySlots).fill(undefined);
  /** By slot: the replay that the event's copy took over from. */
  private readonly replaced: (Replay | undefined)[] = new Array(this.host.historySlots).fill(undefined);
  /** By slot: a copy of the usual shape, to be overwritten by the next. None is ever replaced, so they lie in a row. */
  private readonly spares: unknown[] = new Array(this.host.historySlots).fill(undefined);
  private readonly log = new EventLog(this.ctx.plan.eventWords);
  /** By index. It stays empty while every state is copied for each event. */
  private readonly replays: (Replay | undefined)[] = [];
  private readonly costs = new CopyInterval();

  /** Generates the steps of `run` for a state of the usual shape, while every state is copied for each event. */
  override runnerFor(route: Route): EventRunner {
    const general = super.runnerFor(route);
    const { ctx, states, first, words, stateAt, stateShift, saved, spares, replays, shape } = this;
    if (shape === noShape || route.inverse !== undefined) return general;
    const recheck = (): void => this.checkPlain(ctx.self, states[ctx.self - first]);
    const scope = {
      states,
      first,
      words,
      stateAt,
      stateShift,
      saved,
      spares,
      IN_SPARE,
      replays,
      general,
      recheck,
      checkReturned,
      fits: shape.fits,
      copy: shape.copy,
      overwrite: shape.overwrite,
    };
    const around = (call: string): string => `
      const id = ctx.target;
      if (words[(stateAt + (id << stateShift)) | 0] !== ${USUAL} || replays.length > 0) return general(slot, data);
      const state = states[id - first];
      if (slot !== ${NO_SLOT}) {
        saved[slot] = IN_SPARE;
        overwrite(spares[slot] ??= copy(state), state);
      }
      ${call}
      if (returned !== undefined) checkReturned(returned, state);
      if (!fits(state)) return recheck();`;
    return (
      generateAround<EventRunner>(route, ctx, scope, "slot, data", (call) => repeating(route, around(call))) ?? general
    );
  }

  protected run(_route: Route, call: Handler, id: number, slot: number, data: unknown): void {
    const state = this.states[id - this.first] ?? this.state(id);
    if (slot !== NO_SLOT && !this.saveBefore(id, slot, state)) return;
    const returned = call(state, data, this.ctx);
    if (returned !== undefined) checkReturned(returned, state);
    this.checkPlain(id, state);
  }

  undo(id: number, slot: number, threw: boolean): void {
    // A copy of the usual shape drops symbol keys, and with them the error. Looking for them after each event costs too much.
    const state = this.states[id - this.first] ?? {};
    if (!threw && this.isUsual(id) && Object.getOwnPropertySymbols(state).length > 0) checkData(state, "state");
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

  /** Takes back what `saveBefore` did, and returns the state before the event, or undefined if it must be rebuilt. */
  protected stepBack(id: number, slot: number): unknown {
    const saved = this.saved[slot] === IN_SPARE ? this.shape.copy(this.spares[slot]) : this.saved[slot];
    const replay = saved instanceof Replay ? saved : undefined;
    replay?.pop();
    // A replay with no events left gives way to the one before it, which ends in the same state.
    const before = replay?.length === 0 || replay === undefined ? this.replaced[slot] : replay;
    if (this.replays.length > 0) this.replays[id - this.first] = before ?? replay;
    this.saved[slot] = this.replaced[slot] = undefined;
    return replay === undefined ? saved : undefined;
  }

  /** How many events may share a copy of this size; 1 for a copy of its own. */
  protected intervalFor(bytes: number): number {
    return this.costs.choose(bytes);
  }

  /** Returns false if the event was put off. */
  private saveBefore(id: number, slot: number, state: unknown): boolean {
    const index = id - this.first;
    const last = this.replays.length > 0 ? this.replays[index] : undefined;
    let replay = last;
    this.costs.noteEvent();
    if (last === undefined || last.length >= last.interval) {
      const copy = this.timedCopy(id, state);
      if (copy === undefined && last === undefined) return !this.host.postpone();
      if (copy !== undefined) {
        const interval = this.intervalFor(lastSize.bytes);
        while (interval > 1 && this.replays.length < this.states.length) this.replays.push(undefined);
        replay = interval > 1 ? new Replay(this.log, copy, interval) : undefined;
        if (this.replays.length > 0) this.replays[index] = replay;
        this.saved[slot] = copy;
        this.replaced[slot] = last;
        if (last !== undefined || lastSize.bytes > LARGE_BYTES) this.host.keep(slot, lastSize.bytes);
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
      return this.isUsual(id) ? this.shape.copy(state) : { ...(state as object) };
    }
    if (!this.costs.timesNextCopy()) return this.tryCopy(state);
    const began = performance.now();
    const copy = this.tryCopy(state);
    this.costs.noteCopy(performance.now() - began, lastSize.bytes);
    return copy;
  }
}
