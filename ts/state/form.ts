import { notSynchronous } from "../model/check-definition.ts";
import type { Handler, KindDefinition } from "../model/definition.ts";
import { show, TidewarpError } from "../model/errors.ts";

/** How one kind of process holds its state, and the rules that its handlers follow. */
export interface StateForm<State = unknown> {
  /** Runs a kind's `init`, and returns the first state. */
  init(init: KindDefinition["init"], ctx: unknown): State;
  /** A state of the process's own, from what `init` returned or `toData` gave. */
  adopt(data: unknown): State;
  /** A state that later handlers on the original cannot change. */
  copy(state: State): State;
  /** Runs a handler, inverse or commit callback, and returns the state after it. */
  apply(handler: Handler, state: State, event: unknown, ctx: unknown): State;
  /** A copy as plain data. */
  toData(state: State): unknown;
}

/** Checks what a handler returned that was to change `state` in place. */
export function checkReturned(returned: unknown, state: unknown): void {
  if (typeof returned !== "object" || returned === null || returned === state) return;
  refusePromise(returned);
  const cure = `Change the state in place and return nothing, or declare saving: "immutable"`;
  throw new TidewarpError("InvalidState", `A handler returned ${show(returned)} that is not its state. ${cure}`, {
    value: returned,
  });
}

export function refusePromise(returned: unknown): void {
  if (!(returned instanceof Promise)) return;
  returned.catch(() => {});
  throw notSynchronous("A handler");
}
