// Jobs are handed out in order, and after a failure all earlier ones still end: the error is that of the first to fail
// in that order, on any number of threads.
import type { Job, Outcome } from "../engine/job.ts";
import { abortedBy } from "../engine/simulation.ts";
import type { Pool } from "./pool.ts";
import type { Runner } from "./runners.ts";

/** Under "auto", a batch that is over by now never pays for starting threads. */
const FIRST_LOOK_MILLISECONDS = 40;

export interface Batch {
  size: number;
  job(index: number): Job;
  /** Throws to fail the batch. */
  take(index: number, outcome: Outcome): Promise<void>;
}

/** Runs a batch, and closes the pool. */
export async function runBatch(batch: Batch, { first, later }: Pool, signal: AbortSignal | undefined): Promise<void> {
  const runners = [...first];
  const underWay = new Set<number>();
  let next = 0;
  let end = batch.size;
  let failure: { error: unknown } | undefined;
  const { promise: finished, resolve: finish } = Promise.withResolvers<void>();

  function finishIfDone(): void {
    if (next >= end && [...underWay].every((index) => index >= end)) finish();
  }

  /** Index 0 ends the batch at once. */
  function fail(index: number, error: unknown): void {
    if (index < end) [end, failure] = [index, { error }];
    finishIfDone();
  }

  /** The last `spared` jobs are left to whichever runner is free first. */
  async function feed(runner: Runner, spared: number): Promise<void> {
    while (next + spared < end) {
      const index = next++;
      underWay.add(index);
      const outcome = await runner.run(batch.job(index));
      if (index < end) await batch.take(index, outcome).catch((error: unknown) => fail(index, error));
      underWay.delete(index);
    }
    finishIfDone();
  }

  async function employ(runner: Runner): Promise<void> {
    await Promise.all([feed(runner, 0), runner.remote && feed(runner, 2 * runners.length)]).catch(failAtOnce);
  }

  async function hireLater(): Promise<void> {
    const hired = next < end ? later!() : [];
    runners.push(...hired);
    await Promise.allSettled(hired.map((runner) => runner.ready.then(() => employ(runner))));
  }

  const failAtOnce = (error: unknown): void => fail(0, error);
  const abort = (): void => failAtOnce(abortedBy(signal!));
  signal?.addEventListener("abort", abort);
  if (signal?.aborted) abort();
  for (const runner of first) runner.ready.then(() => employ(runner), failAtOnce);
  const timer = later && setTimeout(() => hireLater().catch(() => {}), FIRST_LOOK_MILLISECONDS);
  await finished;
  end = 0;
  clearTimeout(timer);
  signal?.removeEventListener("abort", abort);
  await Promise.all(runners.map((runner) => runner.close()));
  if (failure !== undefined) throw failure.error;
}
