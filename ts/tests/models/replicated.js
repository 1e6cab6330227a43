import { isMainThread, threadId } from "node:worker_threads";
import { defineModel } from "tidewarp";

/** Random walkers. `thread` tells where a run was, and `fault` makes the runs with an unlucky first draw go wrong. */
export const walk = defineModel({
  url: import.meta.url,
  params: { walkers: 3, drift: 0, weights: new Float64Array([1]), fault: "" },
  events: { step: {} },
}).process("walker", {
  count: (params) => params.walkers,
  init(ctx) {
    ctx.send(ctx.self, 1, "step");
    return { position: 0, thread: threadId, shared: ctx.params.weights.buffer instanceof SharedArrayBuffer };
  },
  on: {
    step(state, event, ctx) {
      const { drift, weights, fault } = ctx.params;
      const luck = ctx.randomFor("luck").next();
      // The less unlucky a run, the sooner it fails.
      if (fault === "throw" && luck < 0.3 && ctx.now > 100_000 * (0.3 - luck)) throw new Error("unlucky");
      if (fault === "exit" && !isMainThread) process.exit(3);
      while (fault === "hang" && !isMainThread);
      state.position += weights[0] * (ctx.random.next() - 0.5) + drift;
      ctx.send(ctx.self, 1, "step");
    },
  },
});

export const hidden = () => walk.process("extra", { count: 1, init: () => ({}), on: {} });
