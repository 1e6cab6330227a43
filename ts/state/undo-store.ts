import type { Handler } from "../model/definition.ts";
import type { JournalEntries } from "../model/loose-ends.ts";
import type { Route } from "../model/plan.ts";
import { longestInterval } from "./copy-interval.ts";
import { CopyStore } from "./copy-store.ts";
import { NO_SLOT } from "./store.ts";

/** `undo`: going back runs the inverse. A handler that threw has none, so there is also a rare copy to replay from. */
export class UndoStore extends CopyStore {
  /** By slot: the object that the event changed, and what it pushed. A journal is of no use on a rebuilt object. */
  private readonly changed: unknown[] = new Array(this.host.historySlots).fill(undefined);
  private readonly journals: (JournalEntries | undefined)[] = new Array(this.host.historySlots).fill(undefined);

  protected override run(route: Route, call: Handler, id: number, slot: number, data: unknown): void {
    super.run(route, call, id, slot, data);
    if (slot === NO_SLOT) return;
    this.changed[slot] = this.states[id - this.first];
    this.journals[slot] = this.ctx.looseEnds?.journal;
  }

  override undo(id: number, slot: number, threw: boolean): void {
    const state = this.states[id - this.first];
    if (threw || state === undefined || state !== this.changed[slot]) return super.undo(id, slot, threw);
    this.stepBack(id, slot);
    this.host.rehearsal.invert(this.host.shownEvent(), state, this.journals[slot]);
  }

  protected override intervalFor(bytes: number): number {
    return longestInterval(bytes);
  }
}
