// The worker in which the contestants take their turns, so that drawing the page takes no time from any of them.
import { simulate, type Stats } from "tidewarp";
import { phold, type PholdParams, type PholdTotals, pholdTotals, plainLoop } from "tidewarp/phold";

export interface Entry {
  params: PholdParams;
  /** The threads of each contestant after the plain loop. */
  threads: number[];
  /** About how long the plain loop should take. */
  seconds: number;
}

export type Sample = Pick<Stats, "seconds" | "committed" | "processed" | "rolledBack">;

/** Contestant 0 is the plain loop. `totals` comes with a contestant's last sample. */
export type Report = { contestant: number; sample: Sample; totals?: PholdTotals } | { error: string };

const report = (message: Report) => postMessage(message);
const spawn = () => new Worker(new URL("./thread.ts", import.meta.url), { type: "module" });

function timePlainLoop(params: PholdParams, until: number) {
  const began = performance.now();
  const totals = plainLoop(params, until);
  const seconds = (performance.now() - began) / 1000;
  return { totals, sample: { seconds, committed: totals.events, processed: totals.events, rolledBack: 0 } };
}

/** The virtual time that the plain loop reaches in about `seconds` on this machine. */
function distanceFor(params: PholdParams, seconds: number): number {
  const setUp = timePlainLoop(params, 0).sample.seconds;
  for (let until = 10_000 / params.processes; ; until *= 2) {
    const taken = timePlainLoop(params, until).sample.seconds - setUp;
    if (taken > seconds / 10) return (until * seconds) / taken;
  }
}

async function race({ params, threads, seconds }: Entry): Promise<void> {
  const until = distanceFor(params, seconds);
  report({ contestant: 0, ...timePlainLoop(params, until) });
  for (const [index, workers] of threads.entries()) {
    const contestant = index + 1;
    const onProgress = (sample: Sample) => report({ contestant, sample });
    const result = await simulate(phold, { params, until, workers, spawn, onProgress });
    const totals = pholdTotals(result.column("cell", "count"), result.column("cell", "digest"));
    report({ contestant, sample: result.stats, totals });
  }
}

addEventListener("message", ({ data }) => void race(data).catch((error: Error) => report({ error: error.message })));
