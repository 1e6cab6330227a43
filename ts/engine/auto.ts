// `workers: "auto"`. A result does not depend on the threads, so the engine measures: it starts on the calling thread,
// tries workers once the run looks long enough to repay the move, and stays with whichever commits events faster.

/** The run must have lasted this long, and look set to last this much longer. */
const FIRST_LOOK_MILLISECONDS = 40;
const WORTH_MILLISECONDS = 800;
/** A crew's speed is measured over spans of this length. To win a trial, it must beat its rival's best over a few in a row. */
const SPAN_MILLISECONDS = 30;
const WINNING_SPANS = 3;
/** A crew is slowed while the next one starts, so it runs on for this long to show its true speed. */
export const SETTLING_MILLISECONDS = 2 * SPAN_MILLISECONDS;
/**
 * A trial may take this many spans, or this share of the rest of the run. One that is far behind ends at half that,
 * and one that is close or still gaining speed may take three times as long.
 */
const TRIAL_SPANS = 5;
const MOST_TRIAL_SPANS = 100;
const TRIAL_SHARE = 0.04;
/** What moving one process or pending event costs. */
const MOVE_MILLISECONDS_PER_ROW = 0.0002;
/** If all pending events together take less than this, threads would spend longer agreeing on them than running them. */
const LEAST_PENDING_MILLISECONDS = 0.012;
/** A move sorts and copies every pending event, and for a while there are two crews. All that must fit the limit. */
const MOST_MEMORY_SHARE = 0.25;
/** A model's behaviour may change, so the other choice is tried again, after this many times the cost of a trial. */
const RETRY_FACTOR = 50;

export interface Reading {
  /** Wall time spent running. */
  milliseconds: number;
  committed: number;
  gvt: number;
  until: number;
  processes: number;
  pendingEvents: number;
  /** The part of `memoryLimit` that is in use. */
  memoryShare: number;
}

/** Decides when a run should move between the calling thread and workers. */
export class AutoChoice {
  private span: Reading | undefined;
  private spans = 0;
  /** Events a millisecond, the best lately; and virtual time a millisecond. */
  private speed = 0;
  private pace = 0;
  /** The speeds of the last spans. */
  private readonly recent: number[] = new Array(WINNING_SPANS).fill(0);
  /** During a trial: the speed to beat, when it began, and how many spans it may take. */
  private trial: { rival: number; began: number; spans: number } | undefined;
  private nextTry = FIRST_LOOK_MILLISECONDS;
  private losses = 0;
  private returning = false;
  private onThreads = false;

  get isTrying(): boolean {
    return this.trial !== undefined;
  }

  /** Returns whether the run should move now. */
  advise(reading: Reading): boolean {
    const { milliseconds, committed, gvt } = reading;
    const start = (this.span ??= reading);
    const elapsed = milliseconds - start.milliseconds;
    if (elapsed < SPAN_MILLISECONDS) return false;
    const speed = (committed - start.committed) / elapsed;
    this.recent[this.spans++ % WINNING_SPANS] = speed;
    const isWarming = speed > 1.1 * this.speed;
    // It fades slowly, so that neither a hiccup nor cold code makes a crew look worse than it is.
    this.speed = Math.max(speed, 0.99 * this.speed);
    this.pace = (gvt - start.gvt) / elapsed;
    this.span = reading;
    if (this.trial !== undefined) return this.judge(reading, isWarming);
    const hopeless = !this.onThreads && reading.pendingEvents < LEAST_PENDING_MILLISECONDS * this.speed;
    return milliseconds >= this.nextTry && !hopeless && this.isWorthMoving(reading);
  }

  /** Call when the run has moved. `began` is the wall time at which it paused for that. */
  moved(began: number, ended: number): void {
    if (this.returning) this.rest(this.trial!.began, ended);
    else {
      const spans = Math.max(TRIAL_SPANS, (TRIAL_SHARE * this.remaining(this.span!)) / SPAN_MILLISECONDS);
      this.trial = { rival: this.speed, began, spans: Math.min(spans, MOST_TRIAL_SPANS) };
    }
    this.returning = false;
    this.onThreads = !this.onThreads;
    this.span = undefined;
    this.spans = this.speed = 0;
  }

  private judge(reading: Reading, isWarming: boolean): boolean {
    // The other crew is already starting, and the run will move when it is ready.
    if (this.returning) return true;
    const { rival, began, spans } = this.trial!;
    const share = this.speed / rival;
    const patience = isWarming || share > 0.8 ? 3 : share > 1 / 3 ? 1 : 0.5;
    const won = this.spans >= WINNING_SPANS && this.recent.reduce((sum, each) => sum + each) > WINNING_SPANS * rival;
    if (!won && this.spans < patience * spans) return false;
    this.returning = !won && this.isWorthMoving(reading);
    if (!this.returning) this.rest(began, reading.milliseconds);
    return this.returning;
  }

  private rest(trialBegan: number, now: number): void {
    if (this.returning) this.losses++;
    this.nextTry = now + RETRY_FACTOR * 2 ** this.losses * Math.max(now - trialBegan, 100);
    this.trial = undefined;
  }

  private isWorthMoving(reading: Reading): boolean {
    if (reading.memoryShare > MOST_MEMORY_SHARE) return false;
    const moveMilliseconds = (reading.processes + reading.pendingEvents) * MOVE_MILLISECONDS_PER_ROW;
    return this.remaining(reading) > WORTH_MILLISECONDS + 6 * moveMilliseconds;
  }

  /** With no end in sight, a run is taken to last as long again as it has. */
  private remaining({ milliseconds, gvt, until }: Reading): number {
    return until < Infinity && this.pace > 0 ? Math.max((until - gvt) / this.pace, milliseconds / 4) : milliseconds;
  }
}
