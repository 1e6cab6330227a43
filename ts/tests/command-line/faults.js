import { isMainThread } from "node:worker_threads";
import { defineModel } from "tidewarp";

const ticker = (act, name = "cell") =>
  defineModel({ url: import.meta.url, events: { tick: {} } }).process(name, {
    count: 4,
    init(ctx) {
      ctx.send(ctx.self, 1, "tick");
      return { total: 0 };
    },
    on: {
      tick(state, _event, ctx) {
        act(state, ctx);
        ctx.send((ctx.self + 1) % 4, 1, "tick");
      },
    },
  });

export const throwing = ticker((_state, ctx) => {
  if (ctx.now === 3) throw new Error("out of stock");
  ctx.output(ctx.now);
});

/** So rare that only a check of every event meets it. */
export const impure = ticker((state, ctx) => {
  if (ctx.now === 777 && ctx.self === 2) state.total = Math.random();
});

export const stateByThread = ticker((state, ctx) => {
  if (ctx.now === 5 && ctx.self === 2) state.total = isMainThread ? 1 : 2;
});

export const outputByThread = ticker((_state, ctx) => ctx.output({ main: ctx.now < 5 || isMainThread }));

export const markup = ticker(() => {}, "</script><img src=x>");
