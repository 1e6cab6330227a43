import { EventAt } from "../../assembly/layout.ts";
import { messageOf, TidewarpError } from "../model/errors.ts";
import type { Plan } from "../model/plan.ts";
import { mergeById, splitByOwner } from "../state/table.ts";
import { dealEvents } from "./event-list.ts";
import type { StartOptions } from "./options.ts";
import { OutputMerge } from "./output-merge.ts";
import { place } from "./placement.ts";
import type {
  Counts,
  ProcessFailure,
  LaneMessage,
  Lanes,
  LaneSettings,
  LaneStatus,
  Launcher,
  PauseReport,
  Request,
} from "./protocol.ts";
import type { Profile } from "./result.ts";
import type { Snapshot } from "./snapshot.ts";
import { processBytesOf } from "./stores.ts";
import { workerFailed } from "./wire.ts";

/** The lanes of one run, driven as one. After any failure it is closed, and every call rejects with that failure. */
export class Crew {
  readonly threadCount: number;
  /** Resolves when every lane has its model and its kernel. */
  readonly ready: Promise<unknown>;
  /** Called when as many statuses have come as there are lanes, so that each call sees them all equally far behind. */
  onStatus: (() => void) | undefined;
  private readonly owners: Uint8Array;
  private readonly launched: Promise<Lanes>;
  private readonly statuses: LaneStatus[] = [];
  private readonly merge: OutputMerge | undefined;
  private readonly replies: ((value: unknown) => void)[] = [];
  private statusCount = 0;
  private lanes: Lanes | undefined;
  private interrupt: ((error: unknown) => void) | undefined;
  private failure: { error: unknown } | undefined;
  private closing: Promise<void> | undefined;
  /** Outputs from this process on are not delivered: its `init` threw. */
  private firstSilent = Infinity;

  constructor(
    private readonly plan: Plan,
    launcher: Launcher,
    settings: LaneSettings,
    options: StartOptions & { memoryLimit: number },
  ) {
    const { threadCount } = launcher;
    const { onOutput } = options;
    this.threadCount = threadCount;
    this.owners = place(plan, threadCount, options.placement ?? launcher.placement);
    if (onOutput !== undefined) {
      this.merge = new OutputMerge(
        threadCount,
        (row, time, id) => (id < this.firstSilent ? onOutput(row, time, id) : undefined),
        (thread, bytes) => this.lanes!.send(thread, { op: "delivered", bytes }),
      );
    }
    const memory = {
      threadCount,
      eventBytes: 4 * plan.eventWords,
      processBytes: processBytesOf(plan),
      owners: this.owners,
      limitBytes: options.memoryLimit,
    };
    const opened = this.#nextReplies();
    this.launched = launcher.launch(settings, memory, (thread, message) => this.#hear(thread, message));
    this.ready = this.#guard(() => Promise.all([opened, this.launched.then((lanes) => (this.lanes = lanes))]));
  }

  /** Runs every `init`, delivers their outputs, and lets their sends arrive. */
  async init(): Promise<void> {
    const failures = (await this.#ask<ProcessFailure | undefined>(() => ({ op: "init" }))).filter(
      (report) => report !== undefined,
    );
    const first = failures.sort((a, b) => a.process - b.process).at(0);
    this.firstSilent = first?.process ?? Infinity;
    await this.run(0);
    if (first !== undefined) throw first.error;
  }

  async load({ processes, events }: Snapshot): Promise<void> {
    const { owners, threadCount } = this;
    if (processes.length > 0) this.statuses.length = 0;
    const tables = processes.map((table) => splitByOwner(table, owners, threadCount));
    const lists = threadCount > 1 && dealEvents(events, this.plan.eventWords, EventAt.Target, owners, threadCount);
    await this.#ask((thread) => ({
      op: "load",
      snapshot: { processes: tables.map((parts) => parts[thread]), events: lists ? [lists[thread]] : events },
    }));
  }

  /** Resolves when all lanes have paused and their outputs are delivered. */
  async run(until: number): Promise<PauseReport[]> {
    this.merge?.restart();
    const reports = await this.#ask<PauseReport>(() => ({ op: "run", until }));
    reports.forEach((report, thread) => (this.statuses[thread] = report));
    if (this.merge !== undefined) await this.#guard(() => this.#deliver());
    return reports;
  }

  /** Makes a `run` resolve soon, wherever GVT then is. */
  pause(): void {
    if (this.failure === undefined) this.lanes?.send(0, { op: "pause" });
  }

  async save(withEvents: boolean): Promise<Snapshot> {
    const parts = await this.#ask<Snapshot | ProcessFailure>(() => ({ op: "save", withEvents }));
    const failure = parts.filter((part) => "error" in part).sort((a, b) => a.process - b.process)[0];
    if (failure !== undefined) throw failure.error;
    const snapshots = parts as Snapshot[];
    return {
      processes: this.plan.kinds.map(({ index, first }) =>
        mergeById(
          snapshots.map(({ processes }) => processes[index]),
          first,
        ),
      ),
      events: snapshots.flatMap(({ events }) => events),
    };
  }

  profiles(): Promise<Profile[]> {
    return this.#ask<Profile>(() => ({ op: "profile" }));
  }

  /** The busiest lane's part of the events that the lanes last told of. */
  busiestShare(): number {
    const processed = this.statuses.flatMap(({ counts }) => counts.processed);
    return Math.max(...processed) / processed.reduce((sum, count) => sum + count, 0);
  }

  /** The sum of what the lanes last told. */
  status(): LaneStatus {
    const total: LaneStatus = {
      counts: sumCounts(this.statuses.map(({ counts }) => counts)),
      gvt: Infinity,
      pendingEvents: 0,
      memoryBytes: 0,
    };
    this.statuses.forEach(({ gvt, pendingEvents, memoryBytes }) => {
      total.gvt = Math.min(total.gvt, gvt);
      total.pendingEvents += pendingEvents;
      total.memoryBytes += memoryBytes;
    });
    return total;
  }

  /** Ends the lanes. What is under way, and every later call, rejects with `error`. */
  close(error: unknown): Promise<void> {
    this.failure ??= { error };
    this.merge?.stop();
    const idle = this.interrupt === undefined;
    this.interrupt?.(this.failure.error);
    return (this.closing ??= this.launched.then(
      (lanes) => lanes.close(idle),
      () => {},
    ));
  }

  #nextReplies<T>(): Promise<T[]> {
    return Promise.all(
      Array.from(
        { length: this.threadCount },
        (_, thread) => new Promise((resolve) => (this.replies[thread] = resolve)),
      ),
    ) as Promise<T[]>;
  }

  #ask<T>(request: (thread: number) => Request): Promise<T[]> {
    return this.#guard(() => {
      const replies = this.#nextReplies<T>();
      for (let thread = 0; thread < this.threadCount; thread++) this.lanes!.send(thread, request(thread));
      return replies;
    });
  }

  /** Waits for `work`, unless the crew fails first. Meanwhile the lanes keep the program alive. */
  async #guard<T>(work: () => Promise<T>): Promise<T> {
    try {
      if (this.failure !== undefined) throw this.failure.error;
      this.lanes?.hold(true);
      const value = await new Promise<T>((resolve, reject) => {
        this.interrupt = reject;
        work().then(resolve, reject);
      });
      this.interrupt = undefined;
      this.lanes?.hold(this.closing !== undefined);
      return value;
    } catch (error) {
      await this.close(error);
      throw this.failure!.error;
    }
  }

  #hear(thread: number, message: LaneMessage): void {
    if (this.failure !== undefined) return;
    if (message.kind === "reply") this.replies[thread](message.value);
    else if (message.kind === "failure") void this.close(workerFailed("A thread failed", message.error));
    else if (message.kind === "status") {
      this.statuses[thread] = message.status;
      if (++this.statusCount % this.threadCount === 0) this.onStatus?.();
    } else {
      this.merge!.add(thread, message.batch);
      void this.#deliver();
    }
  }

  #deliver(): Promise<void> {
    return this.merge!.drain().catch((cause: unknown) => void this.close(listenerFailed("onOutput", cause)));
  }
}

export function listenerFailed(name: string, cause: unknown): TidewarpError {
  return new TidewarpError("HandlerFailed", `${name} threw: ${messageOf(cause)}`, { cause });
}

export function sumCounts(parts: readonly Counts[]): Counts {
  const total = {
    committed: 0,
    processed: 0,
    rolledBack: 0,
    rollbacks: 0,
    antiMessages: 0,
    lazyMatched: 0,
    gvtRounds: 0,
  };
  parts.forEach((part) => {
    for (const name of Object.keys(total) as (keyof Counts)[]) total[name] += part[name];
  });
  return total;
}
