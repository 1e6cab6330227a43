// What each feature costs, beside classic PHOLD without it.
import type { AnyModel, SimulateOptions } from "tidewarp";
import { phold } from "tidewarp/phold";
import { digestOf } from "../digest.ts";
import { type Contestant, defineSuite, measure } from "../harness.ts";
import { bare, commits, objectCommits, outputs, payloads, timers } from "../models/features.ts";
import { lever } from "../models/lever.ts";

function run(model: AnyModel, until: number, options: SimulateOptions): Contestant {
  return (scale) => measure(model, { ...options, until: until * scale }, digestOf);
}

const levers = {
  "generator in the state": {},
  "generator in the state, bookkeeping events": { bookkeeping: 2 },
  "ctx.random": { keyed: true },
};

export default defineSuite([
  ...[1, 2].map((workers) => ({
    title: `features on ${workers}`,
    contestants: {
      none: run(bare, 1000, { workers }),
      "plain-data payload": run(payloads, 1000, { workers }),
      output: run(outputs, 1000, { workers, onOutput() {} }),
      "commit, fields": run(commits, 1000, { workers }),
      "commit, objects": run(objectCommits, 1000, { workers }),
      timer: run(timers, 1000, { workers }),
    },
  })),
  ...[1, 2].map((workers) => ({
    title: `checkPurity on ${workers}`,
    contestants: {
      false: run(phold, 5000, { workers, checkPurity: false }),
      sample: run(phold, 5000, { workers }),
      true: (scale: number) => measure(phold, { workers, checkPurity: true, until: 20 * scale }),
    },
  })),
  ...Object.entries(levers).map(([title, params]) => ({
    title: `cancellation, ${title}`,
    contestants: {
      aggressive: run(lever, 3000, { workers: 2, params, cancellation: "aggressive" }),
      lazy: run(lever, 3000, { workers: 2, params, cancellation: "lazy" }),
    },
  })),
  {
    title: "cancellation, classic",
    contestants: {
      aggressive: run(phold, 5000, { workers: 2, cancellation: "aggressive" }),
      lazy: run(phold, 5000, { workers: 2, cancellation: "lazy" }),
    },
  },
]);
