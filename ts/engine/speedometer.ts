/** Speed is measured over spans of this length. */
export const SPAN_MILLISECONDS = 30;
const RECENT_SPANS = 3;

/** How far a run has come. */
export interface Milestone {
  /** Wall time spent running. */
  milliseconds: number;
  committed: number;
  rolledBack: number;
  gvt: number;
  pendingEvents: number;
}

/** Follows one crew from its first reading on. Speeds are in events a millisecond. */
export class Speedometer {
  /** The best lately. It fades slowly, so that neither a hiccup nor cold code makes a crew look worse than it is. */
  best = 0;
  /** Virtual time a millisecond, in the last span. */
  pace = 0;
  /** How long the crew has run, and how long it had when it last gained much speed. */
  milliseconds = 0;
  warmingMilliseconds = 0;
  /** Events undone for each one committed. */
  waste = 0;
  /** The mean of the last few spans, since a short queue varies much. */
  pendingEvents: number;
  private readonly recent: number[] = new Array(RECENT_SPANS).fill(0);
  private lastGain = 0;
  private last: Milestone;

  constructor(private readonly first: Milestone) {
    this.last = first;
    this.pendingEvents = first.pendingEvents;
  }

  /** The mean of the last few spans, which a lucky one cannot raise much. */
  get steady(): number {
    return this.recent.reduce((sum, speed) => sum + speed) / RECENT_SPANS;
  }

  /** Returns whether this ends a span. */
  read(now: Milestone): boolean {
    const { first, last } = this;
    const elapsed = now.milliseconds - last.milliseconds;
    if (elapsed < SPAN_MILLISECONDS) return false;
    const speed = (now.committed - last.committed) / elapsed;
    this.recent.shift();
    this.recent.push(speed);
    this.best = Math.max(speed, 0.99 * this.best);
    this.pendingEvents += (now.pendingEvents - this.pendingEvents) / RECENT_SPANS;
    this.pace = (now.gvt - last.gvt) / elapsed;
    this.milliseconds = now.milliseconds - first.milliseconds;
    this.waste = (now.rolledBack - first.rolledBack) / (now.committed - first.committed);
    if (speed > 1.25 * this.lastGain) [this.lastGain, this.warmingMilliseconds] = [speed, this.milliseconds];
    this.last = now;
    return true;
  }
}
