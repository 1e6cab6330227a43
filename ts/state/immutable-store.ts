import type { Handler } from "../model/definition.ts";
import { lastSize } from "../model/plain-data.ts";
import type { Route } from "../model/plan.ts";
import { ObjectStore } from "./object-store.ts";
import { LARGE_BYTES, NO_SLOT } from "./store.ts";

/** `saving: "immutable"`: going back is keeping the old reference. */
export class ImmutableStore extends ObjectStore {
  private readonly before: unknown[] = new Array(this.host.historySlots).fill(undefined);

  protected run(_route: Route, call: Handler, id: number, slot: number, data: unknown): void {
    const state = this.states[id - this.first];
    if (slot !== NO_SLOT) this.before[slot] = state;
    this.states[id - this.first] = this.form.apply(call, state, data, this.ctx);
    if (slot !== NO_SLOT && lastSize.bytes > LARGE_BYTES && this.states[id - this.first] !== state)
      this.host.keep(slot, lastSize.bytes);
  }

  undo(id: number, slot: number): void {
    this.states[id - this.first] = this.before[slot];
    this.before[slot] = undefined;
  }

  override commit(_id: number, slot: number): void {
    this.before[slot] = undefined;
  }
}
