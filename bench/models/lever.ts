// What decides whether lazy cancellation pays: whether a straggler changes what later events send.
import { defineModel, Rand } from "tidewarp";

const PROCESSES = 256;

export const lever = defineModel({
  url: import.meta.url,
  params: { keyed: false, bookkeeping: 0 },
  events: { hop: {}, note: {} },
}).process("cell", {
  count: PROCESSES,
  init(ctx) {
    for (let i = 0; i < 4; i++) ctx.send(ctx.self, ctx.random.exponential(1), "hop");
    return { digest: 0, rand: Rand.seed(ctx.self) };
  },
  on: {
    hop(state, _event, ctx) {
      const random = ctx.params.keyed ? ctx.random : Rand.of(state.rand);
      state.digest = (Math.imul(state.digest, 31) + ctx.sender) | 0;
      ctx.send(random.integer(0, PROCESSES - 1), random.exponential(1), "hop");
      for (let i = 0; i < ctx.params.bookkeeping; i++)
        ctx.send(random.integer(0, PROCESSES - 1), random.exponential(1), "note");
    },
    note(state, _event, ctx) {
      state.digest ^= ctx.sender;
    },
  },
});
