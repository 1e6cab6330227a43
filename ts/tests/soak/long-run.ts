// A run on one thread that is too long for the sequential engine, so its model checks itself.
import assert from "node:assert/strict";
import { defineModel, simulate } from "tidewarp";

const CELLS = 64;

/** Each cell gets one event at every whole time, from its neighbour. The event tells how many came before it. */
const ring = defineModel({ events: { pass: { lap: "f64" } } }).process("cell", {
  count: CELLS,
  fields: { seen: "f64" },
  init: (ctx) => ctx.send((ctx.self + 1) % CELLS, 0, "pass", { lap: 0 }),
  on: {
    pass(state, { lap }, ctx) {
      if (lap !== state.seen || lap !== ctx.now) throw new Error(`Lap ${lap} came after ${state.seen} others`);
      ctx.send((ctx.self + 1) % CELLS, 1, "pass", { lap: ++state.seen });
    },
  },
});

/** Runs more than `eventCount` events in the least memory that a run can be given. */
export async function runPastWrap(eventCount: number): Promise<string> {
  const laps = Math.floor(eventCount / CELLS) + 1000;
  const result = await simulate(ring, { until: laps, workers: 1, memoryLimit: 2 ** 20 });
  const { committed, seconds, peakBytes } = result.stats;
  assert.equal(committed, laps * CELLS);
  assert.deepEqual(result.column("cell", "seen"), new Float64Array(CELLS).fill(laps));
  return `${committed} events ran in order, in ${Math.round(seconds)} s and ${peakBytes} bytes`;
}
