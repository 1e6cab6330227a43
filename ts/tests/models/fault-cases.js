import { defineModel } from "tidewarp";
import { signal } from "./beacon.js";

const faults = {
  exit: () => process.exit(7),
  uncaught: () =>
    void setImmediate(() => {
      throw new RangeError("from a callback");
    }),
  endless() {
    signal("stuck");
    for (;;);
  },
  throws() {
    throw new RangeError("the disk is full");
  },
};

function strike(place, ctx) {
  const { fault, where, at } = ctx.params;
  if (where === place && ctx.self === 1 && ctx.now === at) faults[fault]();
}

/** Runs for ever, unless process 1 meets `fault` in its "init", "handler" or "commit", at time `at`. */
export const doomed = defineModel({
  url: import.meta.url,
  params: { fault: "", where: "", at: 20 },
  events: { tick: {} },
}).process("cell", {
  count: 6,
  init(ctx) {
    strike("init", ctx);
    ctx.send(ctx.self, 1, "tick");
    return { ticks: 0 };
  },
  on: {
    tick(state, _event, ctx) {
      strike("handler", ctx);
      ctx.output(++state.ticks);
      ctx.send((ctx.self + 1) % 6, 1, "tick");
    },
  },
  commit: { tick: (_state, _event, ctx) => strike("commit", ctx) },
});

/** A model that threads must look for at `url`. */
export function modelAt(url) {
  return defineModel({ url, events: { tick: {} } }).process("cell", {
    count: 2000,
    init: (ctx) => ctx.send(ctx.self, 1, "tick"),
    on: { tick: (_state, _event, ctx) => ctx.send(ctx.self, 1, "tick") },
  });
}
