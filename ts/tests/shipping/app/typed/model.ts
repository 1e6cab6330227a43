import { defineModel } from "tidewarp";
import { neighbour } from "./ring.ts";

export const model = defineModel({ url: import.meta.url, events: { token: {} } }).process("station", {
  count: 4,
  init(ctx): { laps: number } {
    if (ctx.index === 0) ctx.send(ctx.self, 0, "token");
    return { laps: 0 };
  },
  on: {
    token(state, _event, ctx) {
      state.laps++;
      ctx.send(neighbour(ctx.self, 4), 1, "token");
    },
  },
});
