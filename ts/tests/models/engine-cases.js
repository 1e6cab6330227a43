// Small models, each of a kind that has broken another simulator.
import { defineModel, value } from "tidewarp";

const url = import.meta.url;
const ticking = defineModel({ url, params: { count: 2 }, events: { tick: { left: "i32" } } });

export const tied = ticking.process("cell", {
  count: 64,
  init(ctx) {
    ctx.send(ctx.self, ctx.random.integer(1, 3), "tick", { left: 0 });
    return { hash: 0, sum: 0 };
  },
  on: {
    tick(state, event, ctx) {
      state.hash = (31 * state.hash + ctx.sender) | 0;
      state.sum += ctx.random.next() / (1 + ctx.sender);
      ctx.send((state.hash >>> 0) % 64, ctx.random.integer(1, 3), "tick", event);
    },
  },
});

/** Everything reaches process 0 at time 5. Process 1 sends from time 2, the others from time 0. */
export const ordering = defineModel({ url, events: { say: { word: value() }, wake: {} } }).process("cell", {
  count: 4,
  init(ctx) {
    if (ctx.self === 1) ctx.send(1, 2, "wake");
    if (ctx.self > 1) for (const word of ["first", "second"]) ctx.sendAt(0, 5, "say", { word });
    return { heard: [] };
  },
  on: {
    wake: (_state, _event, ctx) => ctx.sendAt(0, 5, "say", { word: "late" }),
    say(state, { word }, ctx) {
      state.heard.push(`${ctx.sender} ${word}`);
      if (state.heard.length === 1) ctx.send(0, 0, "say", { word: "child" });
    },
  },
});

/** A negative count of hops never ends. */
export const pingPong = defineModel({
  url,
  params: { count: 2, hops: 500 },
  events: { tick: { left: "i32" } },
}).process("player", {
  count: (params) => params.count,
  fields: { hits: "u32" },
  init(ctx) {
    if (ctx.self === 0 && ctx.params.hops !== 0) ctx.send(1, 1, "tick", { left: ctx.params.hops });
  },
  on: {
    tick(state, { left }, ctx) {
      state.hits++;
      if (left !== 1) ctx.send(1 - ctx.self, 0, "tick", { left: left - 1 });
    },
  },
});

/** Process 3 does one wrong thing at time 7, among others that keep busy and make outputs. */
export const faults = {
  delay: (_state, ctx) => ctx.send(0, ctx.params.value, "tick", { size: 0 }),
  time: (_state, ctx) => ctx.sendAt(0, ctx.params.value, "tick", { size: 0 }),
  target: (_state, ctx) => ctx.send(ctx.params.value, 1, "tick", { size: 0 }),
  type: (_state, ctx) => ctx.send(0, 1, ctx.params.value, { size: 0 }),
  payload: (_state, ctx) => ctx.send(0, 1, "tick", ctx.params.value),
  size: (_state, ctx) => ctx.send(0, 1, "tick", { size: ctx.params.value }),
  field: (state, ctx) => void (state.count = ctx.params.value),
  element: (state, ctx) => state.table.set(1, ctx.params.value),
  index: (state, ctx) => state.table.get(ctx.params.value),
  kind: (_state, ctx) => ctx.id(ctx.params.value, 0),
  rank: (_state, ctx) => ctx.id("cell", ctx.params.value),
  timer: (_state, ctx) => ctx.arm(ctx.params.value, 1, "tick", { size: 0 }),
  body: (_state, ctx) => ctx.send(0, 1, "note", { body: { list: [1, new Date(0)] } }),
  output: (_state, ctx) => ctx.output({ call() {} }),
  misspelt: (state) => void (state.cuont = 1),
  throws: () => {
    throw new RangeError("out of range");
  },
  returns: () => ({ count: 1 }),
  promise: () => Promise.reject(new Error("later")),
};

export const faulty = defineModel({
  url,
  params: { fault: "", value: undefined },
  events: { tick: { size: "u32" }, note: { body: value() }, unheard: {} },
}).process("cell", {
  count: 6,
  fields: { count: "u32", table: ["u32", 4] },
  init: (ctx) => ctx.send(ctx.self, 1, "tick", { size: 0 }),
  on: {
    note() {},
    tick(state, event, ctx) {
      ctx.output(++state.count);
      ctx.send((ctx.self + 1) % 6, 1, "tick", event);
      if (ctx.self === 3 && ctx.now === 7) return faults[ctx.params.fault](state, ctx);
    },
  },
});

class Job {}

/** From time 7 on, the state of process 3 holds what is not plain data. */
export const tainted = defineModel({ url, params: { padding: 0, inInit: false }, events: { tick: {} } }).process(
  "cell",
  {
    count: 6,
    init(ctx) {
      ctx.send(ctx.self, 1, "tick");
      ctx.output("born");
      if (ctx.params.inInit && ctx.self >= 3) return { job: new Job() };
      return ctx.params.padding > 0 ? { job: 0, padding: new Array(ctx.params.padding).fill(0) } : { job: 0 };
    },
    on: {
      tick(state, _event, ctx) {
        ctx.output(ctx.now);
        ctx.send((ctx.self + 1) % 6, 1, "tick");
        if (ctx.self === 3 && ctx.now === 7) state.job = new Job();
      },
    },
  },
);

export const threeEvents = ticking.process("cell", {
  count: 1,
  init(ctx) {
    for (const time of [5, 10, 20]) ctx.sendAt(0, time, "tick", { left: 0 });
    ctx.send(0, Infinity, "tick", { left: 0 });
    return { times: [] };
  },
  on: { tick: (state, _event, ctx) => void state.times.push(ctx.now) },
});

const template = { hits: [] };

/** What handlers do to objects that they share with a Map, a payload, the module or the parameters. */
export const aliasing = defineModel({ url, params: { list: [1, 2] }, events: { pass: { items: value() } } })
  .process("keeper", {
    count: 8,
    init(ctx) {
      ctx.send(ctx.self, 1, "pass", { items: [ctx.self] });
      const job = { byMap: 0, byArray: 0 };
      const state = { jobs: new Map([["job", job]]), queue: [job], events: [], list: ctx.params.list };
      return Object.assign(state, { itself: state });
    },
    on: {
      pass(state, event, ctx) {
        state.jobs.get("job").byMap++;
        state.itself.queue[0].byArray++;
        state.list.push(ctx.self);
        state.events = [...state.events.slice(-2), event];
        const items = [ctx.now];
        ctx.send(ctx.random.integer(0, 9), ctx.random.exponential(1), "pass", { items });
        items.push("changed after sending");
      },
    },
  })
  .process("twin", {
    count: 2,
    init: () => template,
    on: {
      pass(state, event, ctx) {
        state.hits.push(ctx.self);
        ctx.send(ctx.random.integer(0, 7), 0.5, "pass", event);
      },
    },
  });

export const star = ticking.process("node", {
  count: 100,
  fields: { hash: "i32", count: "u32" },
  init: (ctx) => ctx.send(ctx.self, ctx.random.exponential(1), "tick", { left: 0 }),
  on: {
    tick(state, event, ctx) {
      state.count++;
      state.hash = (31 * state.hash + ctx.sender) | 0;
      ctx.send(ctx.random.next() < 0.9 ? 0 : ctx.random.integer(1, 99), ctx.random.exponential(1), "tick", event);
    },
  },
});

const names = Array.from({ length: 20 }, (_, index) => `x${index}`);
const numbered = (make) => Object.fromEntries(names.map((name, index) => [name, make(index, name)]));

/** More numeric fields than an event record or a process record holds. */
export const broad = defineModel({ url, events: { hop: { flag: "bool", ...numbered(() => "f64") } } }).process("cell", {
  count: 8,
  fields: numbered(() => "f64"),
  init: (ctx) => ctx.send(ctx.self, 1, "hop", { flag: true, ...numbered((index) => (index === 19 ? -0 : index)) }),
  on: {
    hop(state, event, ctx) {
      for (const name of names) state[name] = state[name] / 2 + event[name] + +event.flag;
      ctx.send(ctx.random.integer(0, 7), ctx.random.exponential(1), "hop", {
        flag: !event.flag,
        ...numbered((_, name) => state[name] / 3),
      });
    },
  },
});

/** Delays on the scales that `scales` lists, so that the time buckets must follow. */
export const scaled = defineModel({
  url,
  params: { scales: [1], hops: 60 },
  events: { tick: { left: "i32" } },
}).process("cell", {
  count: 300,
  fields: { hash: "i32", last: "f64" },
  init: (ctx) => ctx.send(ctx.self, ctx.random.next(), "tick", { left: ctx.params.hops }),
  on: {
    tick(state, { left }, ctx) {
      const { scales, hops } = ctx.params;
      state.hash = (31 * state.hash + ctx.sender) | 0;
      state.last = ctx.now;
      const scale = scales[Math.floor((1 - left / hops) * scales.length)];
      const delay = scale === "any" ? 2 ** ctx.random.integer(-40, 40) : scale * ctx.random.next();
      if (left > 1) ctx.send(ctx.random.integer(0, 299), delay, "tick", { left: left - 1 });
    },
  },
});

/** Not exported, so threads cannot find it. */
export const makeHidden = () => ticking.process("cell", { count: 64, on: { tick() {} } });

/** Few processes with many timers, so that one event often disarms a timer that is due right after it. */
export const restless = defineModel({
  url: import.meta.url,
  params: { failAt: Infinity },
  events: { poke: {}, ring: { note: value() } },
}).process("sleeper", {
  count: 4,
  init(ctx) {
    for (let i = 0; i < 200; i++) ctx.send(ctx.self, ctx.random.uniform(1, 2), "poke");
    return { rung: 0, last: "" };
  },
  on: {
    poke(state, _event, ctx) {
      const name = ctx.random.integer(0, 199);
      ctx.send(ctx.random.integer(0, 3), ctx.random.uniform(1, 2), "poke");
      if (ctx.random.bernoulli(0.3)) ctx.disarm(name);
      else ctx.arm(name, ctx.random.uniform(1, 2), "ring", { note: `${name} at ${ctx.now}` });
      ctx.output({ name, rung: state.rung });
      if (ctx.now >= ctx.params.failAt) throw new Error("after a send, a timer and an output");
    },
    ring(state, { note }) {
      state.rung++;
      state.last = note;
    },
  },
});

/** Each process has one timer at a time. The first disarms it, and the second arms it again once it has rung. */
export const oddlyNamed = defineModel({ url, params: { armed: 0, disarmed: 0 }, events: { ring: {} } }).process(
  "cell",
  {
    count: 2,
    init(ctx) {
      ctx.arm(ctx.params.armed, 1, "ring");
      if (ctx.self === 0) ctx.disarm(ctx.params.disarmed);
      return { rung: 0 };
    },
    on: {
      ring(state, _event, ctx) {
        if (++state.rung < 3) ctx.arm(ctx.params.armed, 1, "ring");
      },
    },
  },
);
