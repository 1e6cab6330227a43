// Every kind of content that a checkpoint can hold. `fixtures/version-1.checkpoint` is of this model, for good:
// change nothing here that changes a run.
import { defineModel, Rand, value } from "tidewarp";

/** Every kind of plain data. */
export function menagerie() {
  const shared = { name: "shared" };
  const bytes = new Uint8Array([1, 2, 3]);
  const holes = [1];
  holes[3] = 4;
  const all = {
    primitives: [undefined, null, true, 0, -0, 0.1, NaN, Infinity, -Infinity, 5e-324, -(2n ** 70n)],
    texts: ["", 'é "\\ </script> \u2028 \0', "🌊", "\ud800", "\udc00\ud800", "\ufeff"],
    arrays: [
      ...[Int8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array].map((C) => C.of(-2, 300)),
      ...[Float32Array, Float64Array].map((C) => C.of(-0, NaN, 0.1)),
      ...[BigInt64Array, BigUint64Array].map((C) => C.of(-1n)),
      new Float64Array(0),
      Int16Array.of(1, 2, 3, 4).subarray(1, 3),
    ],
    twice: [shared, shared, bytes, bytes],
    map: new Map([
      [shared, "by object"],
      [NaN, new Set([3, shared, "3"])],
    ]),
    names: { constructor: 1, toJSON: 2, 2: 3, "\ud800": 4, then: 5 },
    lookalike: ["Typed", 0],
    holes,
  };
  all.self = all;
  return all;
}

const numbers = { small: "i32", large: "u32", real: "f64", flag: "bool" };

/** Each process notes what it got in its own way, tells of it, and passes something on. */
function act(ctx, event, turn) {
  ctx.output({ event, sender: ctx.sender, draw: ctx.random.integer(0, 999), scale: ctx.params.table[1] });
  const next = (ctx.self + 3) % 10;
  if (!("small" in event)) return;
  ctx.send(next, turn % 3, "numbers", { small: -turn, large: 2 ** 32 - 1 - turn, real: turn / 3, flag: !event.flag });
  if (turn % 4 !== 0) return;
  const part = { turn };
  ctx.send(next, 2.5, "data", { body: ctx.self === 0 ? [menagerie(), part] : [part], again: part, flag: true });
  ctx.arm(turn % 8 === 0 ? 7 : "7", 3, "data", { body: "alarm", again: turn, flag: false });
  ctx.arm("doomed", 5, "bare");
}

function kind(first, change, more) {
  const handler = (state, event, ctx) => {
    if ("body" in event && Array.isArray(event.body) && event.body.at(-1) !== event.again) throw new Error("Split");
    if (event.body === "alarm" && event.again % 3 === 0) ctx.disarm("doomed");
    act(ctx, event, state.turn);
    return change(state, ctx);
  };
  const init = (ctx) => {
    ctx.send(ctx.self, 1, "numbers", { small: 0, large: 0, real: 0, flag: false });
    return first(ctx);
  };
  return { count: 2, init, on: { numbers: handler, data: handler, bare: handler, unused: handler }, ...more };
}

const count = (state) => void state.turn++;
const uncount = (state) => void state.turn--;

export const archive = defineModel({
  url: import.meta.url,
  params: { table: new Float64Array(2), width: 1, extra: null, stopAt: Infinity },
  events: { numbers, data: { body: value(), again: value(), flag: "bool" }, bare: {}, unused: {} },
})
  .process(
    "copy",
    kind(
      (ctx) => ({ turn: 0, all: menagerie(), dice: Rand.seed(ctx.random), extra: ctx.params.extra }),
      (state, ctx) => {
        state.all.twice[0].name = state.all.twice[2][0] = Rand.of(state.dice).integer(0, 255);
        if (ctx.now === ctx.params.stopAt) ctx.stop();
        count(state);
      },
    ),
  )
  .process(
    "immutable",
    kind(
      () => ({ turn: 0, times: new Set() }),
      ({ turn, times }, ctx) => ({ turn: turn + 1, times: new Set([...times, ctx.now]) }),
      { saving: "immutable" },
    ),
  )
  .process(
    "undo",
    kind(() => ({ turn: 0 }), count, { undo: { numbers: uncount, data: uncount, bare: uncount, unused: uncount } }),
  )
  .process(
    "commit",
    kind(
      () => ({ turn: 0, log: [] }),
      (state) => void state.log.push(state.turn++),
      { commit: { data: (state) => void (state.log = []) } },
    ),
  )
  .process(
    "fields",
    kind(
      () => ({ small: -5, real: -0, flag: true }),
      (state, ctx) => {
        state.times.set(state.turn % ctx.params.width, ctx.now);
        state.marks.set(state.turn++ % 2, (state.flag = !state.flag));
      },
      { fields: { turn: "u32", ...numbers, times: ["f64", (params) => params.width], marks: ["bool", 2] } },
    ),
  )
  .process("none", { count: 0, on: { bare() {} } });

/** Takes a simulation with `archiveOptions` to where the fixture was saved: stopped among tied events at time 9. */
export async function reachFixture(simulation) {
  simulation.inject(4, 30, "bare");
  simulation.broadcast("fields", 12, "data", { body: "from outside", again: 1n, flag: true });
  return simulation.runUntil(20);
}

export const archiveOptions = {
  seed: "version 1",
  params: { table: Float64Array.of(0.5, 1.5), width: 40, extra: menagerie(), stopAt: 9 },
};
