import { expect, test } from "vitest";
import { runPastWrap } from "./long-run.ts";
import { compileWithFault, plant, plantedFaults } from "./planted.ts";
import { simulatedTrial, threadedTrial } from "./trial.ts";

test("300 seeds keep every rule and give the sequential result, and between them take every path", async () => {
  const marks = {};
  for (let seed = 0; seed < 300; seed++)
    expect(await simulatedTrial(seed, marks), `To replay: npm run soak -- --seed ${seed}\n`).toBeUndefined();
  expect(Object.keys(marks)).toEqual(
    expect.arrayContaining([
      ...["Straggler", "Undone", "AntiMessage", "Annihilated", "Held", "Matched", "Committed"],
      ...["until", "empty", "stopped", "HandlerFailed", "resumed after stopped", "resumed after paused", "checkpoint"],
      ...["shared", "delayed", "network", "lost frame", "injected", "moved to threads", "NotPlainData"],
    ]),
  );
});

test("a seed takes the same steps every time", async () => {
  for (let seed = 0; seed < 10; seed++) {
    const [first, second] = [{}, {}];
    await simulatedTrial(seed, first);
    await simulatedTrial(seed, second);
    expect(second).toEqual(first);
  }
});

test("a seed's scenario also runs on real threads", async () => {
  const marks = {};
  for (const seed of [0, 1]) expect(await threadedTrial(seed, marks)).toBeUndefined();
  expect(marks.events).toBeGreaterThan(0);
});

test("the model of the long run passes its own checks", async () => {
  expect(await runPastWrap(0)).toMatch(/^64000 events ran in order/);
});

test.each(Object.keys(plantedFaults))("the kernel still has a place to plant: %s", (name) => {
  expect(() => plant(name)).not.toThrow();
});

test("a planted fault is caught", async () => {
  const module = await compileWithFault("GVT ignores what is in flight");
  let failure;
  for (let seed = 0; seed < 100 && failure === undefined; seed++) failure = await simulatedTrial(seed, {}, module);
  expect(failure).toBeDefined();
});
