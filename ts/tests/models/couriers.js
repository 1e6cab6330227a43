// Tokens that hop between desks, for runs on a cluster.
import { defineModel, value } from "tidewarp";

export const couriers = defineModel({
  url: import.meta.url,
  params: {
    desks: 200,
    /** Only every so many desks start with a token. */
    every: 1,
    /** A token's time between outputs is about this many hops. */
    quiet: 20,
    weights: new Float64Array([1, 2]),
  },
  events: { hop: { token: "u32" }, parcel: { body: value() }, quit: {} },
}).process("desk", {
  count: (params) => params.desks,
  fields: { hash: "i32" },
  init(ctx) {
    if (ctx.index % ctx.params.every === 0) ctx.send(ctx.self, ctx.random.exponential(1), "hop", { token: ctx.index });
  },
  on: {
    hop(state, event, ctx) {
      const { desks, quiet, weights } = ctx.params;
      state.hash = (Math.imul(state.hash, 31) + event.token * weights[1]) | 0;
      if (state.hash % quiet === 0) ctx.output({ hash: state.hash });
      ctx.send(ctx.random.integer(0, desks - 1), ctx.random.exponential(1), "hop", event);
    },
    parcel(state, { body }, ctx) {
      state.hash = body.bytes.reduce((hash, byte) => (Math.imul(hash, 31) + byte) | 0, state.hash);
      if (body.hops > 0)
        ctx.send(ctx.params.desks - 1 - ctx.self, 1, "parcel", { body: { ...body, hops: body.hops - 1 } });
      else ctx.output(body);
    },
    quit() {
      process.exit(3);
    },
  },
});
