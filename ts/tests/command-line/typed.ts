import { defineModel } from "tidewarp";

export const base = defineModel({ url: import.meta.url, events: { tick: {} } });

const count: number = 3;

export const clock = base.process("clock", {
  count,
  fields: { ticks: "u32" },
  init: (ctx) => ctx.send(ctx.self, 1, "tick"),
  on: {
    tick(state, _event, ctx) {
      if (++state.ticks < 4) ctx.send(ctx.self, 1, "tick");
    },
  },
});
