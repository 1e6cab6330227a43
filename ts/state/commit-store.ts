import type { Handler } from "../model/definition.ts";
import { lastSize } from "../model/plain-data.ts";
import type { Route } from "../model/plan.ts";
import { EventLog } from "./event-log.ts";
import { ObjectStore } from "./object-store.ts";
import { Replay } from "./replay.ts";
import { NO_SLOT } from "./store.ts";

/**
 * Objects of a kind with `commit`. While a process has uncommitted events, its committed state is the base of a
 * replay, and each commit advances it. The speculative state is rebuilt from there after a rollback, and now and then
 * to shed what commits have released. So no other way back is needed, and inverses are not run.
 */
export class CommitStore extends ObjectStore {
  private readonly log = new EventLog(this.ctx.plan.eventWords);
  /** By index. A replay's `interval` counts down the commits until the speculative state is dropped. */
  private readonly replays: (Replay | undefined)[] = new Array(this.states.length).fill(undefined);
  private readonly inPlace = this.kind.definition.saving !== "immutable";

  protected run(route: Route, call: Handler, id: number, slot: number, data: unknown): void {
    const index = id - this.first;
    let state = this.state(id);
    let replay = this.replays[index];
    if (slot !== NO_SLOT && replay === undefined) {
      const base = this.tryCopy(state);
      if (base !== undefined) replay = this.replays[index] = new Replay(this.log, base, this.commitsPerCopy());
      else if (this.host.postpone()) return;
    }
    if (replay !== undefined) {
      replay.push(this.ctx, this.host.currentData());
      this.host.keep(slot, 0);
    }
    state = this.form.apply(call, state, data, this.ctx);
    if (this.inPlace) this.checkPlain(id, state);
    if (replay === undefined && route.commit !== undefined)
      state = this.host.rehearsal.commit(this.host.currentEvent(), state);
    this.states[index] = state;
  }

  undo(id: number): void {
    this.replays[id - this.first]!.pop();
    this.states[id - this.first] = undefined;
  }

  override commit(id: number): void {
    const index = id - this.first;
    const replay = this.replays[index];
    // An event that could not be undone has committed as it ran.
    if (replay === undefined || replay.length === 0) return;
    const { rehearsal } = this.host;
    const event = this.host.shownEvent();
    replay.base = rehearsal.commit(event, rehearsal.replay(event, replay.base));
    replay.shift();
    if (--replay.interval > -4 * replay.length) return;
    this.states[index] = replay.length === 0 ? replay.base : undefined;
    if (replay.length === 0) this.replays[index] = undefined;
  }

  override state(id: number): unknown {
    const index = id - this.first;
    if (this.states[index] === undefined) {
      const replay = this.replays[index]!;
      const copy = this.form.copy(replay.base);
      replay.interval = this.commitsPerCopy();
      this.states[index] = replay.rebuild(this.host.rehearsal, copy);
    }
    return this.states[index];
  }

  protected override committedState(id: number): unknown {
    const replay = this.replays[id - this.first];
    return replay === undefined ? this.state(id) : replay.base;
  }

  /** Call right after a copy. */
  private commitsPerCopy(): number {
    return this.inPlace ? 4 + (lastSize.bytes >> 5) : 1;
  }
}
