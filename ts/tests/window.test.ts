import { phold, workloads } from "tidewarp/phold";
import { expect, test } from "vitest";
import { Counter } from "../../assembly/layout.ts";
import { laneSettings } from "../../build/dist/ts/engine/lane-settings.js";
import { Partition } from "../../build/dist/ts/engine/partition.js";
import { place } from "../../build/dist/ts/engine/placement.js";
import { processBytesOf } from "../../build/dist/ts/engine/stores.js";
import { kernelModuleNow } from "../../build/dist/ts/kernel/kernel.js";
import { openMemory } from "../../build/dist/ts/kernel/memory.js";
import { Plan } from "../../build/dist/ts/model/plan.js";

test("with a long history, threads of changing speeds do not fall to a few events a round", () => {
  const plan = new Plan(phold, workloads.classic);
  const memory = openMemory({
    threadCount: 2,
    eventBytes: 4 * plan.eventWords,
    processBytes: processBytesOf(plan),
    owners: place(plan, 2, undefined),
    limitBytes: 2 ** 28,
  });
  const settings = laneSettings(plan, 2, { checkPurity: false }, 32_768);
  const threads = [0, 1].map((thread) => new Partition(plan, kernelModuleNow(), memory, thread, settings));
  for (const partition of threads) {
    partition.init(0, 0, partition.ids[0].length);
    partition.resume(Infinity);
  }
  const total = (counter) => threads[0].count(counter) + threads[1].count(counter);
  let turns = 0;
  for (; total(Counter.Processed) - total(Counter.RolledBack) < 1_000_000; turns++) {
    // The threads take turns at being the slow one.
    const slow = Math.floor(turns / 200) % 2;
    for (const [thread, partition] of threads.entries()) partition.run(thread === slow ? 200 : 2000);
  }
  expect(total(Counter.RolledBack)).toBeGreaterThan(0);
  expect(turns).toBeLessThan(1_000_000 / 300);
});
