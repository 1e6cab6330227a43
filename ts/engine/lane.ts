import { heapGuard, yieldToEventLoop } from "#platform";
import { Counter, Step } from "../../assembly/layout.ts";
import { TidewarpError } from "../model/errors.ts";
import type { AnyModel } from "../model/model.ts";
import { freezeData } from "../model/plain-data.ts";
import { Plan } from "../model/plan.ts";
import { parkCursor } from "../state/field-access.ts";
import { Partition } from "./partition.ts";
import type { Command, ProcessFailure, LaneMessage, LaneStatus, PauseReport } from "./protocol.ts";
import { loadSnapshot, saveSnapshot } from "./snapshot.ts";

/** A lane lets its thread's event loop turn this often, and looks at the clock about ten times as often. */
const SLICE_MILLISECONDS = 8;
const LARGEST_BATCH = 4096;
/** A status wakes the calling thread, which takes a core from a worker and so holds up all. Workers send ever fewer. */
const LONGEST_SILENCE_MILLISECONDS = 100;

/** The thread's side of the protocol: drives one partition in slices, and answers the coordinator between them. */
export class Lane {
  protected partition!: Partition;
  private open!: Extract<Command, { op: "open" }>;
  private sliceEnd = 0;
  private batchSize = 1;
  private silence = SLICE_MILLISECONDS;
  private nextStatus = 0;
  private undeliveredBytes = 0;
  private onDelivered: (() => void) | undefined;
  private pauseWanted = false;
  private closed = false;
  private readonly refuseToFillHeap = heapGuard();

  constructor(
    private readonly model: () => AnyModel | Promise<AnyModel>,
    private readonly post: (message: LaneMessage) => void,
  ) {}

  receive(command: Command): void {
    if (command.op === "pause") this.pauseWanted = true;
    else if (command.op === "delivered") {
      this.undeliveredBytes -= command.bytes;
      this.onDelivered?.();
    } else {
      this.#answer(command)
        .then((value) => this.post({ kind: "reply", value }))
        .catch((error: unknown) => this.post({ kind: "failure", error }))
        .finally(parkCursor);
    }
  }

  /** Ends a run at its next slice. The lane touches its memory no more. */
  close(): void {
    this.closed = true;
    this.onDelivered?.();
  }

  async #answer(command: Exclude<Command, { op: "pause" | "delivered" }>): Promise<unknown> {
    switch (command.op) {
      case "open": {
        const { settings, module, memory, thread } = (this.open = command);
        const plan = new Plan(await this.model(), freezeData(settings.params, "params"));
        this.#refuseIfClosed();
        this.partition = new Partition(plan, module, memory, thread, settings);
        this.sliceEnd = performance.now() + SLICE_MILLISECONDS;
        return undefined;
      }
      case "init":
        return this.#init().catch(asProcessFailure);
      case "load":
        return loadSnapshot(this.partition, command.snapshot);
      case "run":
        return this.#run(command.until);
      case "save":
        try {
          return saveSnapshot(this.partition, command.withEvents);
        } catch (error) {
          return asProcessFailure(error);
        }
      case "profile":
        return this.partition.profile;
    }
  }

  async #init(): Promise<void> {
    const { partition } = this;
    for (const [kind, { length }] of partition.ids.entries()) {
      this.batchSize = 1;
      for (let from = 0; from < length;) {
        const began = performance.now();
        partition.init(kind, from, (from = Math.min(from + this.batchSize, length)));
        if (this.pace(began)) await this.#endSlice();
      }
    }
    this.batchSize = 1;
  }

  async #run(until: number): Promise<PauseReport> {
    const { partition } = this;
    const { exports } = partition.kernel;
    const committedBefore = this.#status().counts.committed;
    this.pauseWanted = false;
    // Runs that each end within a slice must still let the event loop turn.
    if (!partition.optimistic && performance.now() >= this.sliceEnd) await this.#endSlice();
    partition.resume(until);
    for (let step = 0; step !== Step.Paused;) {
      const began = performance.now();
      step = this.runBatch();
      partition.tend();
      if (
        step === Step.Paused ||
        !(this.pace(began) || partition.intake.outbox.bytes > this.open.settings.outputCreditBytes / 4)
      )
        continue;
      this.#handOverOutputs(false);
      if (began >= this.nextStatus) this.#tellStatus(began);
      await this.#endSlice();
      if (this.pauseWanted && partition.optimistic) exports.requestPause();
      else if (this.pauseWanted) break;
    }
    if (!partition.optimistic) partition.flush();
    this.#handOverOutputs(true);
    const status = this.#status();
    const first = exports.firstLive();
    return {
      ...status,
      stopped: partition.halt !== undefined,
      error: partition.halt?.error,
      last: status.counts.committed > committedBefore ? partition.lastCommitted() : undefined,
      nextTime: first === 0 ? Infinity : partition.kernel.views().doubles[first >>> 3],
    };
  }

  /** Runs about a batch of events, and waits for the other threads where it has to. */
  protected runBatch(): number {
    const { partition } = this;
    const step = partition.run(this.batchSize);
    if (step === Step.Blocked) partition.kernel.exports.wait(this.open.spins, SLICE_MILLISECONDS);
    return step;
  }

  /** Fits the size of batches to the time that the last one took. Returns whether the slice is over. */
  protected pace(began: number): boolean {
    const now = performance.now();
    if (now - began < SLICE_MILLISECONDS / 16) this.batchSize = Math.min(2 * this.batchSize, LARGEST_BATCH);
    else if (now - began > SLICE_MILLISECONDS / 4) this.batchSize = Math.ceil(this.batchSize / 2);
    return now >= this.sliceEnd;
  }

  protected giveWay(): Promise<void> {
    return yieldToEventLoop();
  }

  async #endSlice(): Promise<void> {
    await this.giveWay();
    while (this.undeliveredBytes > this.open.settings.outputCreditBytes && !this.closed) {
      await new Promise<void>((resolve) => (this.onDelivered = resolve));
    }
    this.#refuseIfClosed();
    this.refuseToFillHeap(this.partition.intake.attachments.bytes);
    this.sliceEnd = performance.now() + SLICE_MILLISECONDS;
  }

  #refuseIfClosed(): void {
    if (this.closed) throw new TidewarpError("Closed", "The simulation is closed");
  }

  #handOverOutputs(all: boolean): void {
    const { partition } = this;
    if (!this.open.settings.outputs) return;
    const batch = partition.intake.outbox.take(all || !partition.optimistic ? undefined : partition.gvt());
    this.undeliveredBytes += batch.bytes;
    this.post({ kind: "outputs", batch });
  }

  #tellStatus(now: number): void {
    if (this.partition.optimistic)
      this.nextStatus = now + (this.silence = Math.min(1.1 * this.silence, LONGEST_SILENCE_MILLISECONDS));
    this.post({ kind: "status", status: this.#status() });
  }

  #status(): LaneStatus {
    const { partition } = this;
    const processed = partition.count(Counter.Processed);
    const rolledBack = partition.count(Counter.RolledBack);
    const counts = {
      committed: Math.max(processed - rolledBack - partition.count(Counter.Uncommitted), 0),
      processed,
      rolledBack,
      rollbacks: partition.count(Counter.Rollbacks),
      antiMessages: partition.count(Counter.AntiMessages),
      lazyMatched: partition.count(Counter.LazyMatched),
      gvtRounds: this.open.thread === 0 ? partition.count(Counter.GvtRounds) : 0,
    };
    return {
      counts,
      gvt: partition.gvt().time,
      pendingEvents: partition.count(Counter.Pending),
      memoryBytes: partition.kernel.usedBytes / partition.kernel.threadCount,
    };
  }
}

function asProcessFailure(error: unknown): ProcessFailure {
  if (error instanceof TidewarpError && error.process !== undefined) return { error, process: error.process };
  throw error;
}
