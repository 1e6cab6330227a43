import { replicate } from "tidewarp";
import { expect, test } from "vitest";
import { expectAgreement } from "../agreement.ts";
import model, { measure } from "./model.ts";
import { jackson } from "./theory.ts";

test("the network agrees with Jackson's theorem", async () => {
  const theory = jackson(model.params);
  expect([theory.jobs.toFixed(6), theory.time.toFixed(6)]).toEqual(["5.455602", "0.389686"]);
  expectAgreement(await replicate(model, { seeds: 20, until: 1000, workers: 1, measure }), theory, 0.015);
});

test("one station at load 0.8 is M/M/1: 4 in the system, for a time of 5", async () => {
  const params = { outsideRates: [0.8], serviceRates: [1], routing: [[0]], warmUp: 500 };
  const runs = await replicate(model, { seeds: 20, until: 20_000, workers: 1, params, measure });
  expectAgreement(runs, { jobs: 4, time: 5 }, 0.03);
});
