import { expect, test } from "vitest";
import { simulatedTrial } from "./trial.ts";

test("300 seeds keep every rule and give the sequential result, and between them take every path", async () => {
  const marks = {};
  for (let seed = 0; seed < 300; seed++)
    expect(await simulatedTrial(seed, marks), `To replay: npm run soak -- --seed ${seed}\n`).toBeUndefined();
  expect(Object.keys(marks)).toEqual(
    expect.arrayContaining([
      ...["Straggler", "Undone", "AntiMessage", "Annihilated", "Held", "Matched", "Committed"],
      ...["until", "empty", "stopped", "HandlerFailed", "resumed after stopped", "resumed after paused", "checkpoint"],
      ...["shared", "delayed", "network"],
    ]),
  );
});
