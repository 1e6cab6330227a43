import { start } from "tidewarp";
import { expect, test } from "vitest";
import { star } from "./models/engine-cases.js";

test("a checkpoint hands its note to the simulation that resumes it", async () => {
  const first = await start(star, { workers: 1 });
  const noted = await start(star, { workers: 1, from: await first.checkpoint({ rows: 7 }) });
  const plain = await start(star, { workers: 1, from: await noted.checkpoint() });
  expect([first.note, noted.note, plain.note]).toEqual([undefined, { rows: 7 }, undefined]);
  await Promise.all([first, noted, plain].map((simulation) => simulation.close()));
});
