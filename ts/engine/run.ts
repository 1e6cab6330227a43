import { messageOf } from "../model/errors.ts";
import { compareKeys, type EventKey } from "../model/order.ts";
import type { Plan } from "../model/plan.ts";
import { AutoChoice, SETTLING_MILLISECONDS } from "./auto.ts";
import { snapshotFor } from "./checkpoint-fit.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { Crew, listenerFailed, sumCounts } from "./crew.ts";
import { DEFAULT_MEMORY_LIMIT, laneSettings } from "./lane-settings.ts";
import type { StartOptions } from "./options.ts";
import type { Launcher } from "./protocol.ts";
import type { Pause, Profile, Progress, Stats } from "./result.ts";
import type { Staffing } from "./staffing.ts";

const PROGRESS_MILLISECONDS = 200;

/** Takes a simulation from pause to pause, on one crew after another, and keeps its clock and its counts. */
export class Run {
  now = 0;
  lastCommitted: EventKey | undefined;
  crew: Crew;
  private launcher: Launcher;
  /** Under "auto": where the run may move, and that crew while it starts or waits for the wall time of the move. */
  private other: Launcher | undefined;
  private standby: { crew: Crew; dueAt: number } | undefined;
  /** The calling thread's crew while workers are on trial. A new one would have to compile its code again, and less well. */
  private benched: Crew | undefined;
  private readonly choice = new AutoChoice();
  private whyOneThread: string | undefined;
  /** What earlier crews did. */
  private earlierCounts = sumCounts([]);
  private earlierProfiles: Profile[] = [];
  private milliseconds = 0;
  private runningSince: number | undefined;
  private nextProgress = PROGRESS_MILLISECONDS;
  private peakBytes = 0;
  private until = 0;
  private pauseWanted = false;
  private closing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly plan: Plan,
    private readonly options: StartOptions,
    staffing: Staffing,
  ) {
    ({ first: this.launcher, other: this.other, whyOneThread: this.whyOneThread } = staffing);
    this.crew = this.#hire(this.launcher);
  }

  /** Runs every `init`, or loads a checkpoint in their place. */
  async begin(checkpoint: Checkpoint | undefined): Promise<void> {
    await this.crew.ready;
    const snapshot = checkpoint && snapshotFor(this.plan, checkpoint);
    this.now = checkpoint?.position.now ?? 0;
    this.lastCommitted = checkpoint?.position.lastCommitted;
    await this.#timed(() => (snapshot === undefined ? this.crew.init() : this.crew.load(snapshot)));
  }

  advance(until: number): Promise<Omit<Pause, "stats">> {
    this.until = until;
    return this.#timed(async () => {
      for (;;) {
        const reports = await this.crew.run(this.pauseWanted ? 0 : until);
        for (const { last, error } of reports) {
          if (error !== undefined) throw error;
          if (last && (this.lastCommitted === undefined || compareKeys(last, this.lastCommitted) > 0))
            this.lastCommitted = last;
        }
        const next = reports.reduce((least, { nextTime }) => Math.min(least, nextTime), Infinity);
        const stopped = reports.some((report) => report.stopped);
        const reason = stopped ? "stopped" : next === Infinity ? "empty" : next >= until ? "until" : "paused";
        const lastTime = this.lastCommitted?.time ?? 0;
        this.now = stopped ? lastTime : reason !== "paused" && until < Infinity ? until : Math.max(this.now, lastTime);
        if (reason !== "paused" || this.pauseWanted) {
          this.pauseWanted = false;
          return { reason, now: this.now, whyOneThread: this.crew.threadCount === 1 ? this.whyOneThread : undefined };
        }
        if (this.#isMoveDue()) await this.#move(this.standby!.crew);
      }
    });
  }

  /** Makes the `advance` that is under way, or else the next, resolve soon. */
  pause(): void {
    this.pauseWanted = true;
    this.crew.pause();
  }

  forgetPause(): void {
    this.pauseWanted = false;
  }

  stats(): Stats {
    const { counts, memoryBytes } = this.crew.status();
    this.peakBytes = Math.max(this.peakBytes, Math.round(memoryBytes));
    return {
      ...sumCounts([this.earlierCounts, counts]),
      workers: this.crew.threadCount,
      seconds: this.#elapsed() / 1000,
      peakBytes: this.peakBytes,
    };
  }

  async profile(): Promise<Profile | undefined> {
    if (!this.options.profile) return undefined;
    const parts = [...this.earlierProfiles, ...(await this.crew.profiles())];
    const sum = (name: keyof Profile): Float64Array =>
      parts[0][name].map((_, id) => parts.reduce((total, part) => total + part[name][id], 0));
    return { events: sum("events"), undone: sum("undone") };
  }

  async close(error: unknown): Promise<void> {
    this.other = undefined;
    await Promise.all([
      this.crew.close(error),
      this.standby?.crew.close(error),
      this.benched?.close(error),
      this.closing,
    ]);
  }

  #hire(launcher: Launcher): Crew {
    const { plan, options } = this;
    const memoryLimit = options.memoryLimit ?? DEFAULT_MEMORY_LIMIT;
    const crew = new Crew(plan, launcher, laneSettings(plan, launcher.threadCount, options, launcher.historySlots), {
      ...options,
      memoryLimit,
    });
    crew.onStatus = () => this.#observe();
    return crew;
  }

  #elapsed(): number {
    return this.milliseconds + (this.runningSince === undefined ? 0 : performance.now() - this.runningSince);
  }

  async #timed<T>(work: () => Promise<T>): Promise<T> {
    this.runningSince = performance.now();
    try {
      return await work();
    } finally {
      this.milliseconds = this.#elapsed();
      this.runningSince = undefined;
    }
  }

  #observe(): void {
    const { until } = this;
    const status = this.crew.status();
    const stats = this.stats();
    const milliseconds = 1000 * stats.seconds;
    const gvt = Math.max(Math.min(status.gvt, until), this.now);
    if (milliseconds >= this.nextProgress && gvt < Infinity) {
      this.nextProgress = milliseconds + PROGRESS_MILLISECONDS;
      void this.#tell({ ...stats, gvt, until, memoryBytes: Math.round(status.memoryBytes) });
    }
    if (this.other === undefined) return;
    const memoryShare = status.memoryBytes / (this.options.memoryLimit ?? DEFAULT_MEMORY_LIMIT);
    const sizes = { processes: this.plan.processCount, pendingEvents: status.pendingEvents, memoryShare };
    const busiestShare = this.crew.busiestShare();
    const advised = this.choice.advise({ ...stats, milliseconds, gvt, until, busiestShare, ...sizes });
    if (this.#isMoveDue()) {
      if (this.choice.confirm()) return this.crew.pause();
      this.#bench(this.standby!.crew);
      this.standby = undefined;
    } else if (advised && this.standby === undefined) void this.#prepare(this.other);
    else if (!this.choice.isTrying) this.#bench(undefined);
  }

  #isMoveDue(): boolean {
    return this.standby !== undefined && this.#elapsed() >= this.standby.dueAt;
  }

  /** The run does not wait for an asynchronous `onProgress`, but it ends if that rejects. */
  async #tell(progress: Progress): Promise<void> {
    try {
      await this.options.onProgress?.(progress);
    } catch (cause) {
      await this.close(listenerFailed("onProgress", cause));
    }
  }

  /** Starts the other crew while this one runs on. If it cannot start, the run stays where it is. */
  async #prepare(launcher: Launcher): Promise<void> {
    try {
      const standby = (this.standby = { crew: this.benched ?? this.#hire(launcher), dueAt: Infinity });
      this.benched = undefined;
      await standby.crew.ready;
      standby.dueAt = this.#elapsed() + (this.choice.isTrying ? 0 : SETTLING_MILLISECONDS);
    } catch (error) {
      this.other = this.standby = undefined;
      this.whyOneThread = `threads could not start: ${messageOf(error)}`;
    }
  }

  /** Closes any crew that was benched before. */
  #bench(crew: Crew | undefined): void {
    if (this.benched !== undefined) this.closing = Promise.all([this.closing, this.benched.close(undefined)]);
    this.benched = crew;
  }

  async #move(crew: Crew): Promise<void> {
    const began = this.#elapsed();
    const old = this.crew;
    await crew.load(await old.save(true));
    this.earlierProfiles = this.options.profile ? [(await this.profile())!] : [];
    this.earlierCounts = sumCounts([this.stats()]);
    this.crew = crew;
    this.standby = undefined;
    [this.launcher, this.other] = [this.other ?? this.launcher, this.other && this.launcher];
    this.#bench(old);
    if (old.threadCount > 1) this.#bench(undefined);
    this.choice.moved(began, this.#elapsed());
    this.whyOneThread = "one thread measured faster than several";
  }
}
