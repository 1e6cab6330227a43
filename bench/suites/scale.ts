// How speed and memory follow the size of a job and the number of threads.
import type { SimulateOptions } from "tidewarp";
import { phold, workloads } from "tidewarp/phold";
import { digestOf } from "../digest.ts";
import { type Contestant, defineSuite, type Group, measure } from "../harness.ts";

const MILLION = 1_000_000;

/** Classic PHOLD, with about `eventCount` events at scale 1. */
function classic(processes: number, eventCount: number, scale: number): SimulateOptions<typeof phold> {
  return { params: { ...workloads.classic, processes }, until: (scale * eventCount) / processes };
}

function onThreads(workers: number): Contestant {
  return (scale) => measure(phold, { ...classic(8192, 20 * MILLION, scale), workers }, digestOf);
}

function sized(processes: number, eventCount: number, workers: number): Contestant {
  return (scale) => measure(phold, { ...classic(processes, eventCount, scale), workers });
}

export default defineSuite([
  { title: "more threads than cores", contestants: { "2 threads": onThreads(2), "8 threads": onThreads(8) } },
  ...[1, 2].flatMap((workers): Group[] => [
    {
      title: `a million processes on ${workers}`,
      contestants: {
        "4 million events": sized(MILLION, 4 * MILLION, workers),
        "40 million events": sized(MILLION, 40 * MILLION, workers),
      },
    },
    {
      title: `ten times the size on ${workers}`,
      contestants: {
        "100,000 processes": sized(MILLION / 10, 2 * MILLION, workers),
        "1,000,000 processes": sized(MILLION, 20 * MILLION, workers),
      },
    },
  ]),
]);
