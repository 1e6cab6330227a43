// The worker in which the contestants take their turns, so that drawing the page takes no time from any of them.
import { start, type Stats } from "tidewarp";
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

/** The share of each run that is not timed, so that neither setting up nor compiling counts. */
const WARM_UP = 0.1;

function timePlainLoop(params: PholdParams, until: number) {
  const began = performance.now();
  const totals = plainLoop(params, until);
  const seconds = (performance.now() - began) / 1000;
  return { totals, sample: { seconds, committed: totals.events, processed: totals.events, rolledBack: 0 } };
}

function since(from: Sample, to: Sample): Sample {
  const gain = (name: keyof Sample) => to[name] - from[name];
  return {
    seconds: gain("seconds"),
    committed: gain("committed"),
    processed: gain("processed"),
    rolledBack: gain("rolledBack"),
  };
}

/** The virtual time that the plain loop reaches in about `seconds` on this machine. */
function distanceFor(params: PholdParams, seconds: number): number {
  const time = (until: number) => timePlainLoop(params, until).sample.seconds;
  for (let until = 10_000 / params.processes; ; until *= 2) {
    if (time(until) < seconds / 20) continue;
    // Again, since the first time may have been spent compiling.
    const taken = time(until) - time(0);
    if (taken > seconds / 20) return (until * seconds) / taken;
  }
}

async function race({ params, threads, seconds }: Entry): Promise<void> {
  const until = distanceFor(params, seconds);
  // The plain loop cannot pause, so its warm-up is timed apart, and taken off.
  const [opening, whole] = [WARM_UP * until, until].map((time) => timePlainLoop(params, time));
  report({ contestant: 0, sample: since(opening.sample, whole.sample), totals: whole.totals });

  for (const [index, workers] of threads.entries()) {
    let onProgress = (_now: Sample) => {};
    const contestant = index + 1;
    const simulation = await start(phold, { params, workers, spawn, onProgress: (now) => onProgress(now) });
    const warm = (await simulation.advanceTo(WARM_UP * until)).stats;
    onProgress = (now) => report({ contestant, sample: since(warm, now) });
    const result = await simulation.runUntil(until);
    await simulation.close();
    const totals = pholdTotals(result.column("cell", "count"), result.column("cell", "digest"));
    report({ contestant, sample: since(warm, result.stats), totals });
  }
}

addEventListener("message", ({ data }) => void race(data).catch((error: Error) => report({ error: error.message })));
