import { defineModel, Rand, value } from "tidewarp";
import { mixDraws } from "./draws.js";

/** Draws from every distribution and every source, and has both kinds of payload and of state. */
export const model = defineModel({
  url: import.meta.url,
  params: { means: Float64Array.of(0.5, 1, 2) },
  events: { ask: { hash: "i32" }, answer: { body: value() } },
})
  .process("asker", {
    count: 32,
    init(ctx) {
      ctx.send(ctx.self, 0, "answer", { body: new Map([["häsh", ctx.self]]) });
      return { hash: 0, ...Rand.seed(ctx.random) };
    },
    on: {
      answer(state, { body }, ctx) {
        state.hash = mixDraws(state.hash ^ body.get("häsh"), Rand.of(state));
        const delay = ctx.random.exponential(ctx.random.pick(ctx.params.means));
        ctx.send(ctx.id("oracle", ctx.random.integer(0, 7)), delay, "ask", { hash: state.hash });
      },
    },
  })
  .process("oracle", {
    count: 8,
    fields: { hash: "i32" },
    on: {
      ask(state, { hash }, ctx) {
        state.hash = mixDraws(mixDraws(state.hash ^ hash, ctx.random), ctx.randomFor("keyed", hash));
        ctx.output(state.hash);
        ctx.send(ctx.sender, ctx.random.logNormal(-1, 1), "answer", { body: new Map([["häsh", state.hash]]) });
      },
    },
  });
