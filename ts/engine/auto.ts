// `workers: "auto"`. A result does not depend on the threads, so the engine measures: it starts on the calling thread,
// tries workers once the run looks long enough to repay the move, and stays with whichever commits events faster.
import { type Milestone, SPAN_MILLISECONDS, Speedometer } from "./speedometer.ts";

/** The run must have lasted this long, and look set to last this much longer. */
const FIRST_LOOK_MILLISECONDS = 40;
const WORTH_MILLISECONDS = 800;
/** A crew is slowed while the next one starts, so it runs on for this long to show its true speed. */
export const SETTLING_MILLISECONDS = 2 * SPAN_MILLISECONDS;
/** A trial takes this long, or this share of the rest of the run, if it is not won before. `judge` may stretch that. */
const TRIAL_MILLISECONDS = 150;
const LONGEST_TRIAL_MILLISECONDS = 3000;
const TRIAL_SHARE = 0.04;
/** Threads that undo this share of their events, or leave this share to one of them, gain little as their code warms. */
const MUCH_WASTE = 0.03;
const LOPSIDED = 0.75;
/** What moving one process or pending event costs. */
const MOVE_MILLISECONDS_PER_ROW = 0.0002;
/** If all pending events together take less than this, threads would spend longer agreeing on them than running them. */
const LEAST_PENDING_MILLISECONDS = 0.012;
/** Events look too slow while their code is cold: it may gain speed with the square of this time, up to the most. */
const COLD_MILLISECONDS = 1500;
const MOST_EVENTS_PER_MILLISECOND = 25_000;
/** A move copies every pending event, and for a while there are two crews. All that must fit the limit. */
const MOST_MEMORY_SHARE = 0.25;
/** A model's behaviour may change, so the other choice is tried again, after this many times the cost of a trial. */
const RETRY_FACTOR = 50;

export interface Reading extends Milestone {
  until: number;
  processes: number;
  /** The part of `memoryLimit` that is in use. */
  memoryShare: number;
  /** The part of the events that the busiest thread ran. */
  busiestShare: number;
}

interface Trial {
  /** The crew to beat. */
  rival: Speedometer;
  began: number;
  moveMilliseconds: number;
  milliseconds: number;
}

/** Decides when a run should move between the calling thread and workers. */
export class AutoChoice {
  private meter: Speedometer | undefined;
  private reading!: Reading;
  private trial: Trial | undefined;
  private nextTry = FIRST_LOOK_MILLISECONDS;
  private losses = 0;
  private returning = false;
  private onThreads = false;

  get isTrying(): boolean {
    return this.trial !== undefined;
  }

  /** Returns whether the run should move as soon as it can. */
  advise(reading: Reading): boolean {
    const meter = (this.meter ??= new Speedometer(reading));
    if (!meter.read((this.reading = reading))) return false;
    if (this.trial !== undefined) return this.returning || this.#judge(meter, this.trial);
    const gain = Math.max(COLD_MILLISECONDS / reading.milliseconds, 1) ** 2;
    const warmSpeed = Math.min(gain * meter.best, MOST_EVENTS_PER_MILLISECOND);
    const hopeless = !this.onThreads && meter.pendingEvents < LEAST_PENDING_MILLISECONDS * warmSpeed;
    return reading.milliseconds >= this.nextTry && !hopeless && this.#isWorthMoving(WORTH_MILLISECONDS);
  }

  /** Call when the other crew is ready. By then too little of the run may be left for its code to get warm. */
  confirm(): boolean {
    const confirmed = this.returning || this.#isWorthMoving(3 * Math.min(this.meter!.warmingMilliseconds, 1000));
    if (!confirmed) this.#rest(this.reading.milliseconds);
    return confirmed;
  }

  /** Call when the run has moved. `began` is the wall time at which it paused for that. */
  moved(began: number, ended: number): void {
    if (this.returning) {
      this.losses++;
      this.#rest(this.trial!.began, ended);
    } else {
      const milliseconds = Math.max(TRIAL_SHARE * this.#remaining(), TRIAL_MILLISECONDS);
      this.trial = { rival: this.meter!, began, moveMilliseconds: ended - began, milliseconds };
    }
    this.returning = false;
    this.onThreads = !this.onThreads;
    this.meter = undefined;
  }

  /** Returns whether the trial is lost, and the run should go back. */
  #judge(meter: Speedometer, { rival, began, moveMilliseconds, milliseconds }: Trial): boolean {
    const won = meter.steady > rival.best;
    const share = meter.best / rival.best;
    const mayWarm = this.onThreads && !(meter.waste > MUCH_WASTE || this.reading.busiestShare > LOPSIDED);
    // Workers compile what the calling thread did, with no core to spare for it.
    const patience = Math.max(
      milliseconds * (share > 0.8 ? 3 : share > 1 / 3 ? 1 : 0.5),
      (mayWarm ? 2 : 1.25) * meter.warmingMilliseconds,
      mayWarm ? 2 * (rival.warmingMilliseconds + moveMilliseconds) : 0,
    );
    if (!won && meter.milliseconds < Math.min(patience, LONGEST_TRIAL_MILLISECONDS)) return false;
    // To go back must save more than it costs.
    this.returning = !won && this.#isWorthMoving(TRIAL_MILLISECONDS / Math.max(1 - meter.steady / rival.best, 0.01));
    if (!this.returning) this.#rest(began);
    return this.returning;
  }

  #rest(trialBegan: number, now = this.reading.milliseconds): void {
    this.nextTry = now + RETRY_FACTOR * 2 ** this.losses * Math.max(now - trialBegan, 100);
    this.trial = undefined;
  }

  /** Whether the run has this long to go, besides what repays the move itself. */
  #isWorthMoving(milliseconds: number): boolean {
    const { processes, pendingEvents, memoryShare } = this.reading;
    const moveMilliseconds = (processes + pendingEvents) * MOVE_MILLISECONDS_PER_ROW;
    return memoryShare <= MOST_MEMORY_SHARE && this.#remaining() > milliseconds + 6 * moveMilliseconds;
  }

  /** With no end in sight, a run is taken to last as long again as it has. */
  #remaining(): number {
    const { milliseconds, gvt, until } = this.reading;
    const { pace } = this.meter!;
    return until < Infinity && pace > 0 ? Math.max((until - gvt) / pace, milliseconds / 4) : milliseconds;
  }
}
