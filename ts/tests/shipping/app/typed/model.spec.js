/* global test, expect */
import { simulate } from "tidewarp";
import { model } from "./model.ts";

test("the token goes round on two threads", async () => {
  const result = await simulate(model, { until: 10, workers: 2 });
  expect([result.stats.workers, ...result.column("station", "laps")]).toEqual([2, 3, 3, 2, 2]);
});
