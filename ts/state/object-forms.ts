import type { KindDefinition } from "../model/definition.ts";
import { show, TidewarpError } from "../model/errors.ts";
import { checkData, copyData, freezeData, isWriteToFrozen } from "../model/plain-data.ts";
import { checkReturned, refusePromise, type StateForm } from "./form.ts";

const copy = (state: unknown): unknown => copyData(state, "state");

function adoptFirst(this: StateForm, init: KindDefinition["init"], ctx: unknown): unknown {
  const data = init?.(ctx);
  refusePromise(data);
  return this.adopt(data);
}

/** Ordinary objects that handlers change in place. */
export const mutableForm: StateForm = {
  init: adoptFirst,
  adopt(data = {}) {
    if (typeof data !== "object" || data === null) {
      const message = `init must return an object for handlers to change, not ${show(data)}; or declare saving: "immutable"`;
      throw new TidewarpError("InvalidState", message, { value: data });
    }
    checkData(data, "state");
    return copy(data);
  },
  copy,
  apply(handler, state, event, ctx) {
    const returned = handler(state, event, ctx);
    if (returned !== undefined) checkReturned(returned, state);
    return state;
  },
  toData: copy,
};

/** Frozen values that handlers replace. */
export const immutableForm: StateForm = {
  init: adoptFirst,
  adopt: (data = {}) => freezeData(copy(data), "state"),
  copy: (state) => state,
  apply(handler, state, event, ctx) {
    let next: unknown;
    try {
      next = handler(state, event, ctx);
    } catch (cause) {
      if (!isWriteToFrozen(cause)) throw cause;
      throw new TidewarpError(
        "InvalidState",
        `Under saving: "immutable" a handler must not change the old state: ${cause.message}`,
        { cause },
      );
    }
    if (next === state) return state;
    if (next === undefined)
      throw new TidewarpError("InvalidState", `Under saving: "immutable" a handler must return the next state`);
    refusePromise(next);
    return freezeData(next, "state");
  },
  toData: copy,
};
