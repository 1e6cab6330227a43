import { simulate } from "tidewarp";
import { expect, test } from "vitest";
import model, { measure } from "./model.ts";

const params = { clients: 200, queue: 10, service: 20 };

test("clients in step get through one queueful at a time", async () => {
  // Each of the six waves finds room for 10.
  const requests = 200 + 190 + 180 + 170 + 160 + 150;
  expect(measure(await simulate(model, { params }))).toEqual({ answered: 60, gaveUp: 140, requests });
});

test("with jitter nearly all get through, on one thread as on two", async () => {
  const run = (workers) => simulate(model, { params: { ...params, jitter: true }, workers });
  const [one, two] = [await run(1), await run(2)];
  expect(measure(one).answered).toBeGreaterThan(190);
  expect(two.stats.workers).toBe(2);
  expect(two.states("client")).toEqual(one.states("client"));
});
