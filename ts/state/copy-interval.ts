/** Below this, a copy before every event is cheaper than logging the events. */
const CHEAP_MILLISECONDS = 0.0003;

/**
 * Chooses how many events a process runs between two copies of its state. With a copy costing C, a replayed event R,
 * and a share p of events ending in a rollback, the cost C/k + pRk/2 is least at k = √(2C / pR) (Lin and others, 1993).
 */
export class CopyInterval {
  // Sums that start from a guess, which the first measurements outweigh.
  private copyMilliseconds = 0.001;
  private copiedBytes = 1000;
  private replayMilliseconds = 0.0003;
  private replayedEvents = 1;
  private rebuilds = 1;
  private events = 200;
  private copies = 0;

  /** Reading the clock costs as much as a small copy, so only some are timed. */
  timesNextCopy(): boolean {
    return ++this.copies < 16 || this.copies % 16 === 0;
  }

  noteCopy(milliseconds: number, bytes: number): void {
    this.copyMilliseconds = 0.9 * this.copyMilliseconds + milliseconds;
    this.copiedBytes = 0.9 * this.copiedBytes + bytes;
  }

  noteRebuild(milliseconds: number, eventCount: number): void {
    this.replayMilliseconds = 0.9 * this.replayMilliseconds + milliseconds;
    this.replayedEvents = 0.9 * this.replayedEvents + eventCount;
    this.rebuilds++;
  }

  noteEvent(): void {
    this.events++;
  }

  /** The interval for a state of this size. It keeps the log of events from growing much larger than the state. */
  choose(bytes: number): number {
    const copy = (bytes * this.copyMilliseconds) / this.copiedBytes;
    if (copy < CHEAP_MILLISECONDS) return 1;
    const replay = (this.replayMilliseconds / this.replayedEvents) * (this.rebuilds / this.events);
    return Math.ceil(Math.min(Math.sqrt((2 * copy) / replay), longestInterval(bytes)));
  }
}

export function longestInterval(stateBytes: number): number {
  return 16 + Math.ceil(stateBytes / 32);
}
