// Many short runs, `width` of them at a time, one in `threadedEvery` on threads, and one in ten failing.
import { setImmediate } from "node:timers/promises";
import { start } from "tidewarp";
import { doomed } from "../models/fault-cases.js";

const [runCount, width, threadedEvery] = process.argv.slice(2).map(Number);
const { signal } = new AbortController();
const totals = { begun: 0, finished: 0, failed: 0, threads: 0 };
process.on("worker", (worker) => {
  totals.threads++;
  worker.on("exit", () => totals.threads--);
});

async function runUpTo(end) {
  while (totals.begun < end) {
    const run = totals.begun++;
    const params = run % 10 === 0 ? { fault: "throws", where: "handler", at: 3 } : {};
    const simulation = await start(doomed, { workers: run % threadedEvery === 1 ? 2 : 1, params, signal });
    try {
      await simulation.advanceTo(2);
      if ((await simulation.runUntil(5)).state("cell", 0).ticks === 4) totals.finished++;
      await simulation.close();
    } catch {
      totals.failed++;
    }
  }
}

async function measureAfter(end) {
  await Promise.all(Array.from({ length: width }, () => runUpTo(end)));
  const { rss } = process.memoryUsage();
  await setImmediate();
  globalThis.gc();
  return { rss, heapUsed: process.memoryUsage().heapUsed };
}

const early = await measureAfter(runCount / 5);
const late = await measureAfter(runCount);
console.log(JSON.stringify({ ...totals, early, late }));
