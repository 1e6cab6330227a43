import { defineModel, value } from "tidewarp";
import { signal } from "./beacon.js";

const url = import.meta.url;

/** A source that never receives, so nothing rolls it back, and a sink that takes longer over each item. */
export const pipeline = defineModel({
  url,
  params: { grain: 30, payloadBytes: 0, outputBytes: 0, stateBytes: 0, signals: false },
  events: { make: {}, item: {}, parcel: { body: value() } },
})
  .process("source", {
    count: 1,
    saving: "immutable",
    init(ctx) {
      ctx.send(0, 0, "make");
      return null;
    },
    on: {
      make(_state, _event, ctx) {
        const { payloadBytes, outputBytes, stateBytes } = ctx.params;
        if (ctx.params.signals) signal(ctx.now);
        ctx.send(0, 1, "make");
        if (payloadBytes > 0) ctx.send(1, 0.5, "parcel", { body: "x".repeat(payloadBytes) });
        else ctx.send(1, 0.5, "item");
        if (outputBytes > 0) ctx.output(new Uint8Array(outputBytes));
        return stateBytes > 0 ? new Uint8Array(stateBytes) : null;
      },
    },
  })
  .process("sink", { count: 1, fields: { taken: "u32", digest: "i32" }, on: { item: take, parcel: take } });

function take(state, _event, ctx) {
  state.taken++;
  for (let round = 0; round < ctx.params.grain; round++) state.digest = Math.imul(state.digest + round, 0x2c1b3c6d);
}

/** Each event leaves one more behind in the far future: a bare one, one with a payload, or a timer. */
export const hoarding = defineModel({
  url,
  params: { hoards: "events" },
  events: { tick: {}, parcel: { body: value() } },
}).process("cell", {
  count: 2,
  init: (ctx) => ctx.send(ctx.self, 1, "tick"),
  on: {
    tick(_state, _event, ctx) {
      const { hoards } = ctx.params;
      ctx.send(ctx.self, 1, "tick");
      if (hoards === "events") ctx.send(1 - ctx.self, 1e15, "tick");
      else if (hoards === "timers") ctx.arm(ctx.now, 1e15, "tick");
      else if (hoards === "objects") ctx.send(ctx.self, 1e15, "parcel", { body: [{}, [], new Map([[1, 2]])] });
      else ctx.send(ctx.self, 1e15, "parcel", { body: new Uint8Array(100_000) });
    },
    parcel() {},
  },
});

/** At time 1, each of the first `senders` cells sends `fanOut` events for time 2. Each cell hashes what it gets. */
export const bursting = defineModel({
  url,
  params: { cells: 1000, senders: 1, fanOut: 0 },
  events: { burst: {}, shard: { rank: "u32" } },
}).process("cell", {
  count: (params) => params.cells,
  fields: { hash: "i32" },
  init: (ctx) => (ctx.self < ctx.params.senders ? ctx.send(ctx.self, 1, "burst") : undefined),
  on: {
    burst(_state, _event, ctx) {
      for (let rank = 0; rank < ctx.params.fanOut; rank++) ctx.send(rank % ctx.params.cells, 1, "shard", { rank });
    },
    shard(state, { rank }, ctx) {
      state.hash = (Math.imul(state.hash, 31) + Math.imul(ctx.sender, 7919) + rank) | 0;
    },
  },
});

/** One event sends `count` payloads of `bytes` each to the other cell, inside `depth` arrays. */
export const shipping = defineModel({
  url,
  params: { count: 1, bytes: 1, depth: 0 },
  events: { ship: {}, parcel: { body: value() } },
}).process("cell", {
  count: 2,
  init: (ctx) => (ctx.self === 0 ? ctx.send(0, 1, "ship") : undefined),
  on: {
    ship(_state, _event, ctx) {
      let body = "x".repeat(ctx.params.bytes);
      for (let level = 0; level < ctx.params.depth; level++) body = [body];
      for (let i = 0; i < ctx.params.count; i++) ctx.send(1, 1, "parcel", { body });
    },
    parcel(state, { body }) {
      state.bytes = [body].flat(Infinity)[0].length;
    },
  },
});

/** Each process arms its timers anew `rearms` times in `init`, and once at every tick. They never ring. */
export const watchdogs = defineModel({
  url: import.meta.url,
  params: { cells: 1, timers: 1, bytes: 0, rearms: 0 },
  events: { tick: {}, ring: { text: value() } },
}).process("cell", {
  count: (params) => params.cells,
  init(ctx) {
    for (let i = 0; i < ctx.params.rearms; i++) rearm(ctx);
    ctx.send(ctx.self, 1, "tick");
  },
  on: {
    tick(_state, _event, ctx) {
      if (ctx.now > 100_000) rearm(ctx);
      ctx.send(ctx.self, 1, "tick");
    },
    ring() {},
  },
});

function rearm(ctx) {
  for (let name = 0; name < ctx.params.timers; name++)
    ctx.arm(name, 1e9, "ring", { text: "x".repeat(ctx.params.bytes) });
}

/** Again and again, the first process arms 12 MB of timers one by one, and later disarms them all in one event. */
export const purging = defineModel({ url: import.meta.url, events: { tick: {}, ring: { text: value() } } }).process(
  "cell",
  {
    count: 2,
    init: (ctx) => ctx.send(ctx.self, 1, "tick"),
    on: {
      tick(_state, _event, ctx) {
        ctx.send(ctx.self, 1, "tick");
        if (ctx.self > 0) return;
        const phase = ctx.now % 20_000;
        if (phase < 4000) ctx.arm(phase, 1e9, "ring", { text: "x".repeat(3000) });
        else if (phase === 10_000) for (let name = 0; name < 4000; name++) ctx.disarm(name);
      },
      ring() {},
    },
  },
);

/** Holds 62 MB of payloads until time 1, and as many plain events as take 6 MB from time 2 on. */
export const moulting = defineModel({
  url: import.meta.url,
  events: { tick: { left: "i32" }, rest: {}, burst: {}, load: { bytes: value() } },
}).process("cell", {
  count: 1,
  init(ctx) {
    for (let i = 0; i < 62; i++) ctx.send(0, 1, "load", { bytes: new Uint8Array(1e6) });
    ctx.send(0, 2, "burst");
  },
  on: {
    tick(_state, { left }, ctx) {
      if (left > 0) ctx.send(0, 1e-12, "tick", { left: left - 1 });
    },
    burst(_state, _event, ctx) {
      for (let i = 0; i < 125_000; i++) ctx.send(0, 1e9, "rest");
    },
    rest() {},
    load() {},
  },
});
