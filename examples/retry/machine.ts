// One request that is tried again, after ever longer waits, until it is answered or its attempts run out.
import { assign, setup } from "xstate";

export interface Policy {
  attempts: number;
  /** The first wait in milliseconds. Each later one is twice the last. */
  firstWait: number;
}

export const backOff = ({ firstWait, attempt }: Policy & { attempt: number }): number => firstWait * 2 ** (attempt - 1);

export const retry = setup({
  types: {
    input: {} as Policy,
    context: {} as Policy & { attempt: number },
    events: {} as { type: "start" } | { type: "answer" } | { type: "busy"; attempt: number },
  },
  // An application provides the real call. A test lists it, and a model sends an event in its place.
  actions: { request: () => {} },
  guards: { mayRetry: ({ context }) => context.attempt < context.attempts },
  delays: { Timeout: 2000, BackOff: ({ context }) => backOff(context) },
}).createMachine({
  id: "retry",
  context: ({ input }) => ({ ...input, attempt: 0 }),
  initial: "Idle",
  // A late answer to an earlier attempt is as good as any.
  on: { answer: ".Answered" },
  states: {
    Idle: { on: { start: "Waiting" } },
    Waiting: {
      entry: [assign({ attempt: ({ context }) => context.attempt + 1 }), "request"],
      on: { busy: { guard: ({ context, event }) => event.attempt === context.attempt, target: "Failed" } },
      after: { Timeout: "Failed" },
    },
    Failed: { always: [{ guard: "mayRetry", target: "BackingOff" }, "GaveUp"] },
    BackingOff: { after: { BackOff: "Waiting" } },
    Answered: { type: "final" },
    GaveUp: { type: "final" },
  },
});
