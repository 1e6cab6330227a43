import { yieldToEventLoop } from "#platform";
import { type Job, type JobCommand, JobQueue, type Outcome } from "../engine/job.ts";
import { startLaneThread } from "../engine/launchers.ts";
import type { LaneMessage } from "../engine/protocol.ts";
import { workerFailed } from "../engine/wire.ts";
import type { AnyModel } from "../model/model.ts";

/** Somewhere to run whole simulations, one after another: this thread, a worker, or a worker on another host. */
export interface Runner {
  /** Whether a job takes time to get there, so that the next should be sent before the last has ended. */
  readonly remote: boolean;
  /** Resolves when it has the model. */
  readonly ready: Promise<unknown>;
  /** A model's fault is an outcome. It rejects if the runner itself has failed. */
  run(job: Job): Promise<Outcome>;
  /** Ends it, at once if it has jobs. */
  close(): Promise<unknown>;
}

/** The way to a worker that has had its `find`. */
export interface WorkerLine {
  post(command: JobCommand): void;
  end(idle: boolean): Promise<unknown>;
}

export function callingThreadRunner(model: AnyModel): Runner {
  const queue = new JobQueue(() => model);
  return {
    remote: false,
    ready: Promise.resolve(),
    async run(job) {
      // A short job never yields by itself, and other runners wait for this thread to hear them.
      await yieldToEventLoop();
      return (await queue.add(job))!;
    },
    close: () => queue.close(undefined),
  };
}

export function threadRunner(model: AnyModel, spawn: (() => unknown) | undefined): Runner {
  return remoteRunner((hear) => startLaneThread(model, spawn, hear));
}

/** A runner over any line to a worker. `hear` takes its messages, unpacked, and a `failure` if it dies. */
export function remoteRunner(connect: (hear: (message: LaneMessage) => void) => WorkerLine): Runner {
  const waiting: { resolve(outcome: Outcome): void; reject(error: unknown): void }[] = [];
  let failure: { error: unknown } | undefined;
  const line = connect((message) => {
    if (message.kind === "reply") waiting.shift()?.resolve(message.value as Outcome);
    if (message.kind !== "failure") return;
    failure ??= { error: workerFailed("A thread failed", message.error) };
    for (const { reject } of waiting.splice(0)) reject(failure.error);
  });
  const run = (job: Job | undefined): Promise<Outcome> =>
    new Promise((resolve, reject) => {
      if (failure !== undefined) throw failure.error;
      waiting.push({ resolve, reject });
      line.post({ op: "job", job });
    });
  return { remote: true, ready: run(undefined), run, close: () => line.end(!failure && waiting.length === 0) };
}
