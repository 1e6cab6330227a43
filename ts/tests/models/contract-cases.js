import { appendFileSync } from "node:fs";
import { defineModel, Rand, value } from "tidewarp";

const url = import.meta.url;

/** Keeps a thread busy with a chain of events before time 5, so that the other runs ahead, and then calls `last`. */
function dawdler(last) {
  return {
    count: 1,
    init: (ctx) => ctx.send(ctx.self, 0, "dawdle", { left: 3000 }),
    on: {
      dawdle: (_state, { left }, ctx) =>
        left > 0 ? ctx.send(ctx.self, 0.001, "dawdle", { left: left - 1 }) : last(ctx),
    },
  };
}

const late = defineModel({
  url,
  params: { sends: true },
  events: { dawdle: { left: "u32" }, early: {}, due: {}, ring: { name: value() } },
});
const sendsEarly = dawdler((ctx) => void (ctx.params.sends && ctx.sendAt(0, 5, "early")));

export const lock = late
  .process("lock", {
    count: 1,
    init(ctx) {
      ctx.sendAt(0, 10, "due");
      ctx.output("made");
      return { held: false };
    },
    on: {
      early: (state) => void (state.held = true),
      due(state, _event, ctx) {
        ctx.output("releasing");
        if (!state.held) throw new Error("release before acquire");
        state.held = false;
      },
    },
  })
  .process("client", sendsEarly);

/** Timers A and B are due at 100. A disarms B, unless an early event has come. */
export const rivals = late
  .process("owner", {
    count: 1,
    init(ctx) {
      for (const name of ["A", "B"]) ctx.arm(name, 100, "ring", { name });
      return { spared: false, rung: [] };
    },
    on: {
      early: (state) => void (state.spared = true),
      ring(state, { name }, ctx) {
        state.rung.push(name);
        if (!state.spared) ctx.disarm("B");
      },
    },
  })
  .process("client", sendsEarly);

const hopping = defineModel({ url, params: { file: "", stopAt: 0 }, events: { hop: {}, timeout: {} } });
const hop = (ctx) => ctx.send(ctx.random.integer(0, 7), ctx.random.integer(1, 2), "hop");

/** Writes each entry of its log to a file of its own at commit, and releases it. */
export const logging = hopping.process("cell", {
  count: 8,
  init: (ctx) => (hop(ctx), { count: 0, log: [] }),
  on: {
    hop(state, _event, ctx) {
      state.log.push(++state.count);
      ctx.output(state.count);
      hop(ctx);
    },
  },
  commit: {
    hop: (state, _event, ctx) => appendFileSync(`${ctx.params.file}${ctx.self}`, `${state.log.splice(0).join("+")}\n`),
  },
});

/** Gathers 8 KB an event and releases it at commit. It throws if a handler ever sees much of that. */
export const gathering = hopping.process("cell", {
  count: 8,
  init: (ctx) => (hop(ctx), { total: 0, gathered: [] }),
  on: {
    hop(state, _event, ctx) {
      if (state.gathered.push(new Float64Array(1024).fill(ctx.now)) > 3000) throw new Error("Nothing is released");
      hop(ctx);
    },
  },
  commit: { hop: (state) => void (state.total += state.gathered.pop()[0]) },
});

/** Many departures share each time, and process 0 counts them. */
export const departures = hopping
  .process("gate", {
    count: 1,
    fields: { departed: "u32" },
    on: { timeout: (state, _event, ctx) => void (++state.departed === ctx.params.stopAt && ctx.stop()) },
  })
  .process("source", {
    count: 30,
    fields: { sent: "u32" },
    init: (ctx) => ctx.send(ctx.self, 1, "hop"),
    on: {
      hop(state, _event, ctx) {
        state.sent++;
        ctx.send(0, 0, "timeout");
        ctx.send(ctx.random.integer(1, 30), 1, "hop");
      },
    },
  });

/** Re-arms a far timeout on every event. */
export const watchdog = hopping.process("cell", {
  count: 8,
  fields: { timeouts: "u32" },
  init: hop,
  on: {
    hop(_state, _event, ctx) {
      ctx.arm("watchdog", 1e9, "timeout");
      ctx.send(ctx.random.next() < 0.1 ? ctx.random.integer(0, 7) : ctx.self, 1, "hop");
    },
    timeout: (state) => void state.timeouts++,
  },
});

/** PHOLD whose draws come from the state's generator, or from the event. */
export const drawing = defineModel({ url, params: { fromState: false }, events: { hop: {} } }).process("cell", {
  count: 16,
  fields: { count: "u32", ...Rand.fields },
  init: (ctx) => (ctx.send(ctx.self, ctx.random.next(), "hop"), Rand.seed(ctx.random)),
  on: {
    hop(state, _event, ctx) {
      const random = ctx.params.fromState ? Rand.of(state) : ctx.random;
      state.count++;
      ctx.send(random.integer(0, 15), random.exponential(1), "hop");
    },
  },
});

let undoneElsewhere = 0;

/** Pure when run twice in a row, but not when run again after a rollback. */
export const forgetful = late
  .process("reader", {
    count: 1,
    init: (ctx) => (ctx.sendAt(0, 10, "due"), { seen: 0 }),
    on: { early: () => void (undoneElsewhere = 1), due: (state) => void (state.seen = undoneElsewhere) },
  })
  .process("client", sendsEarly);

/** Its flat state gains a symbol as a key at time 1, and then has a later event undone. */
export const marked = late
  .process("marked", {
    count: 1,
    init(ctx) {
      for (const time of [1, 10]) ctx.sendAt(0, time, "due");
      return { count: 0 };
    },
    on: {
      early() {},
      due: (state) => void (state.count++ === 0 && (state[Symbol.for("mark")] = true)),
    },
  })
  .process("client", sendsEarly);
