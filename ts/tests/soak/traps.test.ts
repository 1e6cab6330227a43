// Ways in which a Time Warp kernel gets the right answer at a ruinous cost, or none. On the simulated machine the
// interleaving is fixed, so these tests can count work and memory.
import { defineModel } from "tidewarp";
import { phold, workloads } from "tidewarp/phold";
import { simulateSequentially } from "tidewarp/testing";
import { expect, test } from "vitest";
import { observe } from "../observe.ts";
import { kernelModuleNow, Simulation } from "./built.ts";
import { Dice } from "./dice.ts";
import { Machine } from "./machine.ts";
import { drawScenario } from "./scenario.ts";

/** Runs a model on two threads with a slow link between them, and checks that the result is the sequential one. */
async function runApart(model, options, settings = {}) {
  const leg = {
    ...drawScenario(0).legs[0],
    options: { workers: 2 },
    hostCount: 2,
    link: { kind: "delayed", delaySteps: 8, batchBytes: 2 ** 14 },
    settings,
    ...{ burst: 64, drift: 0, interruptions: 0 },
  };
  const machine = new Machine(model, kernelModuleNow(), leg, new Dice("traps"), {});
  const engine = async (_model, { until, ...rest }) => {
    const all = { ...rest, checkPurity: false, placement: ({ id }) => id % 2 };
    const simulation = await Simulation.open(model, all, () => ({ first: machine }));
    return simulation.runUntil(until).finally(() => simulation.close());
  };
  const { seen, stats } = await observe(engine, model, options);
  expect(seen).toEqual((await observe(simulateSequentially, model, options)).seen);
  expect(machine.referee.violation).toBeUndefined();
  return stats;
}

/** Process 0 looks at each half time whether process 1 has reported. Only a look that comes too early calls `panic`. */
function sentry(panic, definition = {}) {
  return defineModel({ events: { look: {}, beat: {}, report: {} } }).process("post", {
    count: 2,
    init(ctx) {
      ctx.send(ctx.self, ctx.self === 0 ? 0.5 : 0, ctx.self === 0 ? "look" : "beat");
      return { reports: 0, looks: 0 };
    },
    on: {
      beat(_state, _event, ctx) {
        ctx.send(1, 1, "beat");
        ctx.send(0, 0.25, "report");
      },
      report: (state) => void state.reports++,
      look(state, _event, ctx) {
        ctx.send(0, 1, "look");
        if (++state.looks > state.reports) panic(ctx);
      },
    },
    ...definition,
  });
}

test.each(["aggressive", "lazy"])("cancelled events do not pile up in the far future: %s", async (cancellation) => {
  const model = sentry((ctx) => {
    for (let i = 0; i < 60; i++) ctx.send(i % 2, 1e9, "report");
  });
  const { antiMessages, peakBytes } = await runApart(
    model,
    { until: 1500, cancellation, window: 8 },
    { historySlots: 32 },
  );
  const pairBytes = 2 * 48;
  expect(antiMessages * pairBytes).toBeGreaterThan(2 * peakBytes);
});

test("a handler that threw halfway is undone without its inverse", async () => {
  let throws = 0;
  const panic = () => {
    throws++;
    throw new Error("Nobody has reported");
  };
  const undo = {
    beat() {},
    report: (state) => void state.reports--,
    look(state) {
      if (state.looks > state.reports) throw new Error("The inverse of a handler that threw has run");
      state.looks--;
    },
  };
  await runApart(sentry(panic, { undo }), { until: 300 });
  expect(throws).toBeGreaterThan(0);
});

test("a far event that ran early does not pin a full history", async () => {
  const model = defineModel({ events: { tick: {}, idle: {} } }).process("cell", {
    count: 3,
    fields: { ticks: "u32" },
    init: (ctx) => [() => ctx.send(0, 1000, "idle"), () => ctx.send(1, 0, "tick"), () => {}][ctx.self](),
    on: {
      idle() {},
      // Process 2 shares its thread with process 0, and has nothing to do until process 1 wakes it.
      tick(state, _event, ctx) {
        state.ticks++;
        ctx.send(2, 1, "tick");
      },
    },
  });
  const { rolledBack, committed } = await runApart(model, { until: 2000 }, { historySlots: 8 });
  expect(committed).toBe(2001);
  expect(rolledBack).toBeGreaterThan(0);
});

test("the adaptive window wastes far less work than none, where threads are tightly coupled", async () => {
  const waste = async (window) => (await runApart(phold, { until: 100, params: workloads.tight, window })).rolledBack;
  expect(await waste(undefined)).toBeLessThan((await waste(Infinity)) / 3);
});
