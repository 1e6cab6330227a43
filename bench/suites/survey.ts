// Models unlike PHOLD, on each choice of threads.
import { type AnyModel, simulate } from "tidewarp";
import { digestOf } from "../digest.ts";
import { type Contestant, defineSuite, measure, onEachChoiceOfThreads } from "../harness.ts";
import { fanOut, manyKinds, queues, strings, traffic } from "../models/survey.ts";

const cases: Record<string, [model: AnyModel, until: number, params?: Record<string, number>]> = {
  steady: [traffic, 4000],
  bursty: [traffic, 400, { rare: 0.9, rareScale: 1e-6 }],
  "two scales": [traffic, 200_000, { rare: 0.005, rareScale: 10_000 }],
  "idle gaps": [traffic, 2e11, { period: 1e9 }],
  hub: [traffic, 4000, { hub: 0.9 }],
  growing: [traffic, 250, { growth: 1.02 }],
  shrinking: [traffic, 1000, { growth: 0.96, population: 100 }],
  "work in a quarter of the ids": [traffic, 400, { skew: 1500 }],
  "fan-out": [fanOut, 250],
  "string payloads": [strings, 1000],
  "queues of objects": [queues, 3000],
  "many kinds and types": [manyKinds, 2000],
};

const shortRuns: Contestant = async (scale) => {
  const count = Math.ceil(1000 * scale);
  const { phold } = await import("tidewarp/phold");
  const options = { until: 10, params: { processes: 10 } };
  await simulate(phold, options);
  const began = performance.now();
  for (let run = 0; run < count; run++) await simulate(phold, options);
  return { count, seconds: (performance.now() - began) / 1000, note: "whole calls of simulate" };
};

export default defineSuite([
  ...Object.entries(cases).map(([title, [model, until, params]]) => ({
    title,
    contestants: onEachChoiceOfThreads((workers, scale) =>
      measure(model, { workers, params, until: until * scale }, digestOf),
    ),
  })),
  { title: "runs of 100 events", contestants: { auto: shortRuns } },
]);
