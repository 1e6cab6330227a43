// Charts that rest, call a random other, and rest again when their call has timed out or they are called themselves.
import { defineModel } from "tidewarp";
import { withChart } from "tidewarp/statechart";
import { assign, createMachine } from "xstate";

const caller = createMachine({
  context: { heard: 0 },
  initial: "Resting",
  states: {
    Resting: { after: { Rest: "Calling" }, on: { call: { actions: "hear" } } },
    Calling: { entry: "call", after: { 500: "Resting" }, on: { call: { target: "Resting", actions: "hear" } } },
  },
}).provide({ actions: { hear: assign({ heard: ({ context }) => context.heard + 1 }) } });

const base = defineModel({ url: import.meta.url, params: { charts: 100_000 }, events: { call: {} } });

export const fleet = withChart(base, "chart", caller, {
  count: (params) => params.charts,
  timers: { Rest: (_, ctx) => ctx.random.exponential(1500) },
  actions: { call: (_, ctx) => ctx.send(ctx.random.integer(0, ctx.params.charts - 1), 50, "call") },
});
