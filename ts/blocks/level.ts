import { refuse, requireFinite } from "../model/arguments.ts";
import { addValue, type Moments, noMoments, pool, type Spread, spreadOf } from "./moments.ts";

/** The moments cover the time up to `since`. */
export interface Level extends Moments {
  /** The present value. */
  value: number;
  since: number;
}

/** Values are weighted by how long they lasted. One that lasted no time is in no figure, not even `max`. */
export interface LevelSummary extends Spread {
  /** The time observed. */
  duration: number;
  /** The integral of the value over that time. */
  area: number;
}

export interface MergedLevelSummary extends LevelSummary {
  /** The sum of the levels' means: the mean of their total, if all were observed over the same time. */
  total: number;
}

export function requireLater(call: string, level: Level, now: number): void {
  if (!(Number.isFinite(now) && now >= level.since)) {
    refuse(call, "now", `a finite time, not before the last change (${level.since})`, now);
  }
}

function change(call: string, level: Level, now: number, value: number): void {
  requireLater(call, level, now);
  requireFinite(call, "value", value);
  addValue(level, level.value, now - level.since);
  level.value = value;
  level.since = now;
}

/** A copy that counts the open interval too. */
function observedUntil(call: string, level: Level, now: number): Moments {
  const copy = { ...level };
  change(call, copy, now, copy.value);
  return copy;
}

function summarise(moments: Moments): LevelSummary {
  return { duration: moments.weight, area: moments.sum, ...spreadOf(moments, moments.weight) };
}

/**
 * A quantity that holds its value between changes, such as a queue's length, with its time-weighted statistics.
 *
 * @example
 * const customers = Level.make(ctx.now);
 * Level.add(customers, ctx.now, 1);
 * Level.summary(customers, result.now).mean;
 */
export const Level = {
  make(now: number, value: number = 0): Level {
    requireFinite("Level.make", "now", now);
    requireFinite("Level.make", "value", value);
    return { ...noMoments(), value, since: now };
  },

  set(level: Level, now: number, value: number): void {
    change("Level.set", level, now, value);
  },

  /** Raises the value by `amount`, which may be negative. */
  add(level: Level, now: number, amount: number): void {
    requireFinite("Level.add", "amount", amount);
    change("Level.add", level, now, level.value + amount);
  },

  /** Forgets the time before `now`, as at the end of a warm-up. The value stays. */
  reset(level: Level, now: number): void {
    change("Level.reset", level, now, level.value);
    Object.assign(level, noMoments());
  },

  /** The statistics up to `now`, the time since the last change included. It changes nothing. */
  summary(level: Level, now: number): LevelSummary {
    return summarise(observedUntil("Level.summary", level, now));
  },

  /** The statistics of these levels up to `now`, pooled as if their histories were laid end to end. */
  merge(levels: Iterable<Level>, now: number): MergedLevelSummary {
    const parts = Array.from(levels, (level) => observedUntil("Level.merge", level, now));
    const total = parts.reduce((means, { sum, weight }) => means + sum / weight, 0);
    return { ...summarise(pool(parts)), total };
  },
};
