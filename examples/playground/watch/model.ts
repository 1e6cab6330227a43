import { defineModel } from "tidewarp";

export const LANES = ["A", "B", "C", "D", "E"];
export const UNTIL = 100;

/** Tokens hop between processes. A `detour` from outside sends a process's next token somewhere else. */
export const model = defineModel({ events: { hop: {}, detour: {} } }).process("lane", {
  count: LANES.length,
  init(ctx) {
    ctx.send(ctx.self, ctx.random.uniform(2, 10), "hop");
    return { hops: 0, history: 0, detour: false };
  },
  on: {
    hop(state, _event, ctx) {
      const lanes = [-2, -1, 1, 2].map((by) => ctx.self + by).filter((lane) => lane in LANES);
      const to = lanes[(ctx.random.integer(0, lanes.length - 1) + Number(state.detour)) % lanes.length];
      ctx.send(to, ctx.random.uniform(6, 20), "hop");
      state.hops++;
      state.history = (Math.imul(state.history, 31) + ctx.sender) | 0;
      state.detour = false;
    },
    detour(state) {
      state.detour = true;
    },
  },
});
