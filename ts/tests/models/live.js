import { threadId } from "node:worker_threads";
import { defineModel, value } from "tidewarp";

const listener = {
  count: 3,
  init(ctx) {
    if (ctx.self === 0) for (const time of ctx.params.own) ctx.sendAt(1, time, "say", { word: `own ${time}` });
    return { heard: 0 };
  },
  on: {
    say(state, { word }, ctx) {
      state.heard++;
      ctx.output([ctx.now, ctx.self, word, ctx.sender]);
      if (word === "echo") ctx.send(0, 0, "say", { word: "child" });
      if (word === "stop") ctx.stop();
      if (word === "throw") throw new Error("told to");
      if (word === "again") ctx.send(ctx.self, 1, "say", { word });
    },
    count(state, { amount }) {
      state.heard += amount;
    },
  },
};

/** Processes that tell what they hear. */
export const listeners = defineModel({
  url: import.meta.url,
  params: { own: [] },
  events: { say: { word: value() }, count: { amount: "u32" }, nobody: {} },
})
  .process("left", listener)
  .process("none", { ...listener, count: 0 })
  .process("right", listener);

/** One process changes a parameter, as no model should, to show whether the other's thread has the same bytes. */
export const sharers = defineModel({
  url: import.meta.url,
  params: { deep: { table: new Int32Array(1) } },
  events: { write: {}, read: {} },
}).process("sharer", {
  count: 2,
  fields: { seen: "i32", thread: "u32" },
  init: () => ({ thread: threadId }),
  on: {
    write: (state, event, ctx) => void (ctx.params.deep.table[0] += 100),
    read: (state, event, ctx) => void (state.seen = ctx.params.deep.table[0]),
  },
});

/** Sends a signal along every edge of a graph the first time that it hears it. */
export const flood = defineModel({ url: import.meta.url, params: { edges: [] }, events: { signal: {} } }).process(
  "node",
  {
    count: (params) => params.edges.length,
    fields: { reached: "f64" },
    init: () => ({ reached: Infinity }),
    on: {
      signal(state, event, ctx) {
        if (state.reached < Infinity) return;
        state.reached = ctx.now;
        for (const [to, delay] of ctx.params.edges[ctx.index]) ctx.send(to, delay, "signal");
      },
    },
  },
);

/** SIR in which anybody may meet anybody: two contacts, on average, while infectious. */
export const wellMixed = defineModel({ params: { people: 5000 }, events: { meet: {} } }).process("person", {
  count: (params) => params.people,
  fields: { infected: "bool" },
  init: (ctx) => void (ctx.index === 0 && ctx.send(0, 0, "meet")),
  on: {
    meet(state, event, ctx) {
      if (state.infected) return;
      state.infected = true;
      const recovery = ctx.random.exponential(1);
      for (let delay = 0; (delay += ctx.random.exponential(0.5)) < recovery;)
        ctx.send(ctx.random.integer(0, ctx.params.people - 1), delay, "meet");
    },
  },
});
