// A whole simulation as one request, for replications. A job and its outcome are plain data, so they can go anywhere.
import type { AnyModel } from "../model/model.ts";
import type { Params } from "../model/params.ts";
import { freezeData } from "../model/plain-data.ts";
import { Plan } from "../model/plan.ts";
import type { Table } from "../state/table.ts";
import { decodeCheckpoint } from "./checkpoint.ts";
import { callingThread } from "./launchers.ts";
import type { SimulateOptions } from "./options.ts";
import type { LaneMessage } from "./protocol.ts";
import type { Pause } from "./result.ts";
import { Run } from "./run.ts";

export interface Job extends Pick<SimulateOptions, "seed" | "until" | "from" | "checkPurity" | "memoryLimit"> {
  /** All of them, resolved. */
  params: Params;
}

export type Outcome = { pause: Pause; states: Table[] } | { error: unknown };

/** To a worker that has had its `find`. Each gets one `reply`, in order: an `Outcome`, or without a job, nothing. */
export interface JobCommand {
  op: "job";
  job: Job | undefined;
}

/** Runs one model's jobs on this thread, one after another. */
export class JobQueue {
  private turn: Promise<unknown> = Promise.resolve();
  private current: Run | undefined;
  private closed: { error: unknown } | undefined;

  constructor(private readonly model: () => AnyModel | Promise<AnyModel>) {}

  /** Rejects only if there is no model. */
  add(job: Job | undefined): Promise<Outcome | undefined> {
    const outcome = this.turn.then(this.model).then((model) => job && this.#run(model, job));
    this.turn = outcome;
    return outcome;
  }

  /** The worker's side of a `JobCommand`. */
  answer({ job }: JobCommand, post: (message: LaneMessage) => void): void {
    this.add(job)
      .then((value) => post({ kind: "reply", value }))
      .catch((error: unknown) => post({ kind: "failure", error }));
  }

  /** Makes `error` the outcome of every job that has not ended. */
  async close(error: unknown): Promise<void> {
    this.closed = { error };
    await this.current?.close(error);
  }

  async #run(model: AnyModel, job: Job): Promise<Outcome> {
    if (this.closed !== undefined) return this.closed;
    try {
      const plan = new Plan(model, freezeData(job.params, "params"));
      const run = (this.current = new Run(plan, job, { first: callingThread(model) }));
      await run.begin(job.from && decodeCheckpoint(job.from));
      const pause = { ...(await run.advance(job.until ?? Infinity)), stats: run.stats() };
      return { pause, states: (await run.crew.save(false)).processes };
    } catch (error) {
      return { error };
    } finally {
      await this.current?.close(undefined);
      this.current = undefined;
    }
  }
}
