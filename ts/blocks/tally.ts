import { requireFinite } from "../model/arguments.ts";
import { addValue, type Moments, noMoments, pool, type Spread, spreadOf } from "./moments.ts";

export type Tally = Moments;

/** The variance is that of a sample: it divides by `count - 1`. */
export interface TallySummary extends Spread {
  count: number;
  sum: number;
}

/**
 * The count, mean, spread and range of observations, such as waiting times, in five numbers.
 *
 * @example
 * const waits = Tally.make();
 * Tally.add(waits, ctx.now - event.arrivedAt);
 * Tally.summary(waits).mean;
 */
export const Tally = {
  make(): Tally {
    return noMoments();
  },

  add(tally: Tally, value: number): void {
    requireFinite("Tally.add", "value", value);
    addValue(tally, value, 1);
  },

  /** Forgets every observation, as at the end of a warm-up. */
  reset(tally: Tally): void {
    Object.assign(tally, noMoments());
  },

  /** A new tally of all the observations of these. */
  merge(tallies: Iterable<Tally>): Tally {
    return pool(tallies);
  },

  summary(tally: Tally): TallySummary {
    return { count: tally.weight, sum: tally.sum, ...spreadOf(tally, tally.weight - 1) };
  },
};
