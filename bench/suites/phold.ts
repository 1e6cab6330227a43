// The six standard workloads, beside the plain loop.
import type { SimulateOptions } from "tidewarp";
import { phold, pholdObjects, type PholdParams, plainLoop, workloads } from "tidewarp/phold";
import { digestOf } from "../digest.ts";
import { type Contestant, defineSuite, measure } from "../harness.ts";

/** Virtual times that give about 50 million events, and fewer where they are slow. */
const untils = { classic: 6000, dense: 3000, large: 120, tight: 800_000, ties: 8000, grain: 200 };

function plain(params: PholdParams, until: number): Contestant {
  return (scale) => {
    const began = performance.now();
    const { events, digest } = plainLoop(params, until * scale);
    const seconds = (performance.now() - began) / 1000;
    return { count: events, seconds, digest: params.wholeDelays ? undefined : digest };
  };
}

function engine(model: typeof pholdObjects, options: SimulateOptions<typeof pholdObjects>): Contestant {
  return (scale) => measure(model, { ...options, until: options.until! * scale }, digestOf);
}

export default defineSuite(
  Object.entries(workloads).map(([title, params]) => {
    const until = untils[title as keyof typeof untils];
    return {
      title,
      contestants: {
        "plain loop": plain(params, until),
        "fields, 1 thread": engine(phold, { params, until, workers: 1 }),
        "fields, 2 threads": engine(phold, { params, until, workers: 2 }),
        "fields, auto": engine(phold, { params, until }),
        "objects, 1 thread": engine(pholdObjects, { params, until, workers: 1 }),
        "objects, 2 threads": engine(pholdObjects, { params, until, workers: 2 }),
      },
    };
  }),
);
