// One family of models, chosen by its parameters, that uses the whole contract: ties, zero delay, fan-out, routing by
// state, plain-data payloads, timers, outputs, commits, stops and exceptions. It has a kind for each way of saving.
import { defineModel, value } from "tidewarp";

/** A kind's name says how it saves, and whether it commits. */
export const kinds = ["flat", "nested", "immutable", "undo", "fields", "wide"].flatMap((way) => [way, `${way}Commit`]);

const base = defineModel({
  url: import.meta.url,
  params: {
    counts: Object.fromEntries(kinds.map((kind) => [kind, 2])),
    /** Delays are multiples of this, or continuous if it is 0. */
    step: 1,
    // The chances, for each event, of a zero delay, several sends, a payload of plain data, and so on.
    zero: 0.1,
    fan: 0.1,
    data: 0.2,
    timers: 0.2,
    outputs: 0.2,
    stops: 0,
    throws: 0,
    /** The chances that an event has no heir, that a delay is a million times as long, and that an `init` throws. */
    deaths: 0,
    gaps: 0,
    stillbirths: 0,
    /** Whether the state decides how many events are sent, so that a second run may send fewer. */
    whims: false,
    /** Whether a nested state now and then holds, until its next event, something that is not plain data. */
    taints: false,
    /** Whether draws come from the event, which lets lazy cancellation match, or also from the state. */
    stateless: false,
    /** Words of ballast in the states that are not flat. */
    ballast: 8,
    /** Events that each process starts with. */
    events: 2,
  },
  events: {
    hop: { token: "i32", weight: "f64", spare: "bool" },
    note: { token: "i32", body: value(), spare: "bool" },
    ring: { token: "i32" },
  },
});

const mix = (hash, word) => (Math.imul(hash, 31) + word) | 0;
const worth = (event) => event.token + (event.body?.trail.length ?? 0) + (event.body?.tags.get("hash") ?? 0);

function send(ctx, hash, token, spare) {
  const { random, params } = ctx;
  const total = Object.values(params.counts).reduce((sum, count) => sum + count, 0);
  const to = (random.integer(0, total - 1) + (hash & 3)) % total;
  const exact = random.exponential(params.gaps > 0 && random.next() < params.gaps ? 1e6 : 1);
  const delay = random.next() < params.zero ? 0 : params.step ? params.step * Math.ceil(exact / params.step) : exact;
  if (random.next() >= params.data) return ctx.send(to, delay, "hop", { token, weight: exact, spare });
  const trail = Array.from({ length: token & 7 }, (_, index) => `\ud800é${index}`);
  ctx.send(to, delay, "note", {
    token,
    spare,
    body: { trail, again: trail, tags: new Map([["hash", hash & 255]]), zero: -0 },
  });
}

/** All that an event does outside the state, given the hash that the state had after it. */
function act(ctx, stateHash, event) {
  const { random, params } = ctx;
  const hash = params.stateless ? 0 : stateHash;
  const token = mix(event.token, hash) & 0xffff;
  if (event.body && event.body.trail !== event.body.again) throw new Error("A shared reference was split");
  event.body?.trail.push("the handler's own");
  // Each first event has one heir, so the population is steady. Spare events die out.
  const dies = params.deaths > 0 && random.next() < params.deaths;
  if ((event.spare === false && !dies) || (event.spare && random.next() < 0.3)) send(ctx, hash, token, event.spare);
  if (random.next() < params.fan)
    for (let i = random.next() < 0.02 ? 70 : 2; i > 0; i--) if (!event.spare) send(ctx, hash, i, true);
  if (params.whims && !event.spare && hash & 4) send(ctx, hash, token, true);
  if (random.next() < params.timers) {
    const name = ["a", "b", 3][(random.integer(0, 2) + (hash & 1)) % 3];
    if (random.next() < 0.3) ctx.disarm(name);
    else if (random.next() < 0.7) ctx.arm(name, random.pick([0, 1, 2, 1000, Infinity]), "ring", { token });
    else ctx.arm(name, 1, "note", { token, spare: true, body: { tags: new Map(), ...shared() } });
  }
  if (random.next() < params.outputs) ctx.output({ hash: stateHash, sender: ctx.sender, index: ctx.index });
  if (((stateHash >>> 8) & 0xffff) < params.stops * 0x10000) ctx.stop();
  if (((stateHash >>> 4) & 0xffff) < params.throws * 0x10000) throw new Error(`Unlucky hash ${stateHash}`);
}

function shared() {
  const trail = ["timer"];
  return { trail, again: trail };
}

function begin(ctx) {
  for (let i = 0; i < ctx.params.events; i++) send(ctx, 0, ctx.self, false);
  if (ctx.random.next() < ctx.params.outputs) ctx.output({ born: ctx.self });
  if (ctx.random.next() < ctx.params.timers) ctx.arm("a", 2, "ring", { token: 0 });
  if (ctx.random.next() < ctx.params.stillbirths) throw new Error("Unlucky birth");
}

const next = (hash, event, ctx) => mix(mix(hash, worth(event)), ctx.sender);
const each = (handler) => ({ hop: handler, note: handler, ring: handler });

function nestedState(ctx) {
  const job = { visits: 0 };
  return {
    hash: 1,
    job,
    jobs: new Map([[0, job]]),
    table: new Int32Array(ctx.params.ballast),
    log: [],
    released: 0,
    seen: null,
  };
}

function changeNested(state, event, ctx) {
  state.hash = mix(next(state.hash, event, ctx), state.job.visits);
  state.jobs.get(0).visits++;
  state.table[(state.hash >>> 0) % state.table.length] ^= state.hash;
  state.log.push(state.hash);
  state.seen = ctx.params.taints && (state.hash & 0x70) === 0 ? new Date(0) : event;
  act(ctx, state.hash, event);
}

function releaseLog(state, event) {
  for (const entry of state.log.splice(0)) state.released = mix(mix(state.released, entry), worth(event));
}

function changeFlat(state, event, ctx) {
  state.hash = next(state.hash, event, ctx);
  state.sum += event.weight ?? 0.1;
  state.last = state.hash;
  act(ctx, state.hash, event);
}

function releaseLast(state) {
  state.released = mix(state.released, state.last);
  state.last = 0;
}

const ways = {
  flat: [{ first: () => ({ hash: 1, sum: 0, last: 0, released: 0 }), on: each(changeFlat) }, releaseLast],
  nested: [{ first: nestedState, on: each(changeNested) }, releaseLog],
  immutable: [
    {
      saving: "immutable",
      first: () => ({ hash: 1, log: [], released: 0 }),
      on: each((state, event, ctx) => {
        const hash = next(state.hash, event, ctx);
        act(ctx, hash, event);
        return { ...state, hash, log: [...state.log.slice(-20), hash] };
      }),
    },
    (state) => ({ ...state, log: [], released: state.log.reduce(mix, state.released) }),
  ],
  undo: [
    {
      first: nestedState,
      on: each((state, event, ctx) => {
        ctx.journal.push(state.hash);
        ctx.journal.push(state.seen);
        changeNested(state, event, ctx);
      }),
      undo: each((state, _event, ctx) => {
        state.log.pop();
        state.table[(state.hash >>> 0) % state.table.length] ^= state.hash;
        state.job.visits--;
        state.seen = ctx.journal.pop();
        state.hash = ctx.journal.pop();
      }),
    },
    releaseLog,
  ],
  fields: [
    {
      fields: { hash: "i32", sum: "f64", last: "i32", released: "i32" },
      first: () => ({ hash: 1 }),
      on: each(changeFlat),
    },
    releaseLast,
  ],
  wide: [
    {
      fields: {
        hash: "i32",
        table: ["i32", (params) => params.ballast],
        times: ["f64", 3],
        odd: ["bool", 3],
        last: "i32",
        released: "i32",
      },
      first: () => ({ hash: 1, times: [0.5] }),
      on: each((state, event, ctx) => {
        const at = (state.hash >>> 0) % state.table.length;
        state.last = state.hash = mix(next(state.hash, event, ctx), state.table.get(at));
        state.table.set(at, state.hash);
        state.times.set(at % 3, state.times.get(at % 3) + ctx.now);
        state.odd.set(at % 3, !state.odd.get(at % 3));
        act(ctx, state.hash, event);
      }),
    },
    releaseLast,
  ],
};

export const scramble = kinds.reduce((model, kind) => {
  const [{ first, ...definition }, commit] = ways[kind.replace("Commit", "")];
  return model.process(kind, {
    ...definition,
    count: (params) => params.counts[kind] ?? 0,
    init(ctx) {
      begin(ctx);
      return first(ctx);
    },
    ...(kind.endsWith("Commit") && { commit: { hop: commit, note: commit } }),
  });
}, base);

/** Parameters drawn with `random`, a function that gives numbers from 0 up to 1. */
export function drawParams(random) {
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const share = pick(0.15, 0.5, 1);
  const counts = Object.fromEntries(kinds.map((kind) => [kind, random() < share ? pick(1, 2, 5) : 0]));
  counts[pick(...kinds)] += 2;
  return {
    counts,
    step: pick(0, 0.25, 1),
    zero: pick(0, 0.1, 0.5),
    fan: pick(0, 0.1, 0.3),
    data: pick(0, 0.3, 1),
    timers: pick(0, 0.2, 0.6),
    outputs: pick(0, 0.3, 1),
    stops: pick(0, 0, 0, 0.001),
    throws: pick(0, 0, 0, 0.001),
    stateless: pick(false, true),
    ballast: pick(1, 8, 4096),
    events: pick(1, 2, 6),
  };
}
