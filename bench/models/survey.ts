// Models that stress one thing each. `traffic` moves tokens among processes in the pattern that its parameters choose.
import { type AnyModel, type ContextOf, defineModel, value } from "tidewarp";

const PROCESSES = 8192;
const url = import.meta.url;

const base = defineModel({
  url,
  params: {
    /** The share of delays that are multiplied by `rareScale`. */
    rare: 0,
    rareScale: 1,
    /** Every event waits for the next multiple of this time, and then for a short while. */
    period: 0,
    /** The share of events that go to process 0. */
    hub: 0,
    /** How many events each sends, on average, and how many each process starts with. */
    growth: 1,
    population: 1,
    /** Rounds of arithmetic at the first quarter of the processes. */
    skew: 0,
  },
  events: { hop: {} },
});

function mix(state: { digest: number }, sender: number): void {
  state.digest = (Math.imul(state.digest, 31) + sender) | 0;
}

function hop(ctx: ContextOf<typeof base>): void {
  const { random, params } = ctx;
  const choice = random.next();
  const to = choice < params.hub ? 0 : params.hub > 0 || choice > 0.75 ? random.integer(0, PROCESSES - 1) : ctx.self;
  let delay = random.exponential(1);
  if (params.rare > 0 && random.next() < params.rare) delay *= params.rareScale;
  if (params.period > 0 && ctx.now % params.period > 20) delay += params.period - (ctx.now % params.period);
  ctx.send(to, delay, "hop");
}

export const traffic = base.process("cell", {
  count: PROCESSES,
  fields: { digest: "i32" },
  init(ctx) {
    for (let i = 0; i < ctx.params.population; i++) hop(ctx);
  },
  on: {
    hop(state, _event, ctx) {
      const { growth, skew } = ctx.params;
      mix(state, ctx.sender);
      if (ctx.self < PROCESSES / 4) for (let round = 0; round < skew; round++) mix(state, state.digest >>> 15);
      if (growth === 1) hop(ctx);
      else for (let left = Math.floor(growth + ctx.random.next()); left > 0; left--) hop(ctx);
    },
  },
});

export const fanOut = defineModel({ url, events: { shout: {}, hear: {} } }).process("cell", {
  count: PROCESSES,
  fields: { digest: "i32" },
  init(ctx) {
    if (ctx.self % 512 === 0) ctx.send(ctx.self, ctx.random.exponential(1), "shout");
  },
  on: {
    shout(_state, _event, ctx) {
      for (let to = 0; to < PROCESSES; to++) ctx.send(to, 0.5 + ctx.random.next(), "hear");
      ctx.send(ctx.random.integer(0, PROCESSES - 1), ctx.random.exponential(1), "shout");
    },
    hear: (state, _event, ctx) => mix(state, ctx.sender),
  },
});

export const strings = defineModel({ url, events: { hop: { text: value<string>() } } }).process("cell", {
  count: PROCESSES,
  fields: { digest: "i32" },
  init: (ctx) => ctx.send(ctx.self, ctx.random.exponential(1), "hop", { text: `order ${ctx.self} of the day` }),
  on: {
    hop(state, event, ctx) {
      mix(state, event.text.charCodeAt(7));
      const to = ctx.random.next() < 0.25 ? ctx.random.integer(0, PROCESSES - 1) : ctx.self;
      ctx.send(to, ctx.random.exponential(1), "hop", event);
    },
  },
});

/** Single-server queues that keep their waiting jobs as objects in an array. */
export const queues = defineModel({ url, events: { arrive: { job: "i32" }, done: {} } }).process("cell", {
  count: PROCESSES / 4,
  init(ctx) {
    for (let job = 0; job < 4; job++) ctx.send(ctx.self, ctx.random.exponential(1), "arrive", { job });
    return { digest: 0, waiting: [] as { job: number; since: number }[], waits: { count: 0, sum: 0 } };
  },
  on: {
    arrive(state, { job }, ctx) {
      if (state.waiting.push({ job, since: ctx.now }) === 1) ctx.send(ctx.self, ctx.random.exponential(1), "done");
    },
    done(state, _event, ctx) {
      const { job, since } = state.waiting.shift()!;
      mix(state, job);
      state.waits.count++;
      state.waits.sum += ctx.now - since;
      ctx.send(ctx.id("cell", ctx.random.integer(0, PROCESSES / 4 - 1)), 0.2, "arrive", { job });
      if (state.waiting.length > 0) ctx.send(ctx.self, ctx.random.exponential(1), "done");
    },
  },
});

const TYPES = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];
const KINDS = 8;
const varied = defineModel({ url, events: Object.fromEntries(TYPES.map((type) => [type, { size: "f64" as const }])) });

function sendVaried(ctx: ContextOf<typeof varied>, size: number): void {
  const to = ctx.random.next() < 0.25 ? ctx.random.integer(0, PROCESSES - 1) : ctx.self;
  ctx.send(to, ctx.random.exponential(1), TYPES[ctx.random.integer(0, TYPES.length - 1)], { size });
}

function addKind(model: AnyModel, index: number): AnyModel {
  const handler = (state: { digest: number }, event: { size: number }, ctx: ContextOf<typeof varied>): void => {
    mix(state, ctx.sender);
    sendVaried(ctx, event.size + 0.5);
  };
  return (model as typeof varied).process(index === 0 ? "cell" : `kind ${index}`, {
    count: PROCESSES / KINDS,
    fields: { digest: "i32" },
    init: (ctx) => sendVaried(ctx, 0),
    on: Object.fromEntries(TYPES.map((type) => [type, handler])),
  });
}

/** 8 kinds that each handle 12 types, in no order that a processor can predict. */
export const manyKinds = [...new Array(KINDS).keys()].reduce(addKind, varied);
