import seedrandom from "seedrandom";

/** Every choice of a trial comes from dice that its seed has set. */
export class Dice {
  readonly next: () => number;

  constructor(seed: string) {
    this.next = seedrandom.alea(seed);
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** From 0 up to, but not including, `end`. */
  below(end: number): number {
    return Math.floor(this.next() * end);
  }

  pick<T>(...choices: T[]): T {
    return choices[this.below(choices.length)];
  }
}
