import {
  refuse,
  requireCount,
  requireFinite,
  requireFraction,
  requireNotNegative,
  requirePositive,
} from "../model/arguments.ts";
import { drawBinomial, drawPoisson } from "./counts.ts";
import { exp, log, log1p } from "./elementary.ts";
import { standardGamma } from "./gamma.ts";
import { standardExponential, standardNormal } from "./ziggurat.ts";

const TWO_TO_21 = 0x200000;
const TWO_TO_32 = 0x100000000;
const LARGEST_POISSON_MEAN = 1e15;

/** One step of Chris Doty-Humphrey's sfc32. Its counter, `d`, rules out short cycles, so any 128 bits are a good state. */
function step(random: Random): number {
  const { b, c, d } = random;
  const word = (random.a + b + d) | 0;
  random.a = b ^ (b >>> 9);
  random.b = (c + (c << 3)) | 0;
  random.c = (((c << 21) | (c >>> 11)) + word) | 0;
  random.d = (d + 1) | 0;
  return word;
}

/**
 * Random draws whose bits are the same on every JavaScript engine. `ctx.random`, `ctx.randomFor` and `Rand.of` give one.
 *
 * @example
 * ctx.send(ctx.id("teller", ctx.random.integer(0, 3)), ctx.random.exponential(10), "arrive");
 */
export class Random {
  /** @internal */ a = 0;
  /** @internal */ b = 0;
  /** @internal */ c = 0;
  /** @internal */ d = 0;

  /** 32 random bits, as a signed integer. Every other draw is made of this method and `next`. */
  int32(): number {
    return step(this);
  }

  /** Uniform on [0, 1), with 53 random bits. */
  next(): number {
    return (step(this) >>> 5) * (1 / 0x8000000) + (step(this) >>> 6) * (1 / 0x20000000000000);
  }

  /** Uniform on [min, max). */
  uniform(min: number, max: number): number {
    requireRange("uniform", min, max);
    const value = min + (max - min) * this.next();
    return value < max ? value : min;
  }

  /** A whole number from `min` to `max`, both included, all exactly equally likely. */
  integer(min: number, max: number): number {
    if (!(Number.isSafeInteger(min) && Number.isSafeInteger(max) && min <= max)) refuseIntegers(min, max);
    const count = max - min + 1;
    if (count > TWO_TO_21) return +wideInteger(this, min, max);
    // Lemire, "Fast random integer generation in an interval" (2019). The product is exact below 2^53.
    for (;;) {
      const word = this.int32();
      const low = Math.imul(word, count) >>> 0;
      if (low >= count || low >= TWO_TO_32 % count) return min + (((word >>> 0) * count * (1 / 0x100000000)) | 0);
    }
  }

  /** `true` with probability `p`. */
  bernoulli(p: number): boolean {
    requireFraction("bernoulli", "p", p);
    return this.next() < p;
  }

  /** Exponential with this mean, which is 1 over the rate. */
  exponential(mean: number): number {
    requireNotNegative("exponential", "mean", mean);
    return mean * standardExponential(this);
  }

  /** Normal with this mean and standard deviation. */
  normal(mean: number = 0, deviation: number = 1): number {
    requireFinite("normal", "mean", mean);
    requireNotNegative("normal", "deviation", deviation);
    return mean + deviation * standardNormal(this);
  }

  /** A number whose logarithm is normal with mean `mu` and standard deviation `sigma`. */
  logNormal(mu: number, sigma: number): number {
    requireFinite("logNormal", "mu", mu);
    requireNotNegative("logNormal", "sigma", sigma);
    return exp(mu + sigma * standardNormal(this));
  }

  /** Gamma with mean `shape * scale`. A whole shape gives the Erlang distribution. */
  gamma(shape: number, scale: number): number {
    requirePositive("gamma", "shape", shape);
    requirePositive("gamma", "scale", scale);
    return scale * standardGamma(this, shape);
  }

  /** Weibull: the chance to exceed x is exp(-(x / scale)^shape). */
  weibull(shape: number, scale: number): number {
    requirePositive("weibull", "shape", shape);
    requirePositive("weibull", "scale", scale);
    return scale * exp(log(standardExponential(this)) / shape);
  }

  /** Triangular from `min` to `max`, most likely at `mode`. */
  triangular(min: number, mode: number, max: number): number {
    requireRange("triangular", min, max);
    if (!(typeof mode === "number" && mode >= min && mode <= max)) {
      refuse("triangular", "mode", `a number from min (${min}) to max (${max})`, mode);
    }
    const end = this.next() * (max - min) < mode - min ? min : max;
    return end + (mode - end) * Math.sqrt(this.next());
  }

  /** Pareto: at least `min`, and the chance to exceed x is (min / x)^shape. */
  pareto(shape: number, min: number): number {
    requirePositive("pareto", "shape", shape);
    requirePositive("pareto", "min", min);
    return min * exp(standardExponential(this) / shape);
  }

  /** A Poisson count with this mean, in constant time. */
  poisson(mean: number): number {
    requireNotNegative("poisson", "mean", mean);
    if (mean > LARGEST_POISSON_MEAN) refuse("poisson", "mean", "at most 1e15", mean);
    return drawPoisson(this, mean);
  }

  /** How many of `trials` succeed, each with probability `p`, in constant time. */
  binomial(trials: number, p: number): number {
    requireCount("binomial", "trials", trials);
    requireFraction("binomial", "p", p);
    return drawBinomial(this, trials, p);
  }

  /** The number of trials up to and including the first success: 1 or more, with mean `1 / p`. */
  geometric(p: number): number {
    if (!(typeof p === "number" && p > 0 && p <= 1)) refuse("geometric", "p", "a number above 0, at most 1", p);
    return Math.floor(standardExponential(this) / -log1p(-p)) + 1;
  }

  /** An index into `weights`, with probability in proportion to its weight. */
  weighted(weights: ArrayLike<number>): number {
    requireList("weighted", "weights", weights);
    let total = 0;
    for (let index = 0; index < weights.length; index++) {
      const weight = weights[index];
      if (!(Number.isFinite(weight) && weight >= 0)) requireNotNegative("weighted", `weights[${index}]`, weight);
      total += weight;
    }
    requirePositive("weighted", "the sum of the weights", total);
    // The sums below repeat those above, and the target is below the last of them, so the walk ends in the list.
    const target = this.uniform(0, total);
    let index = 0;
    for (let sum = weights[0]; sum <= target; sum += weights[index]) index++;
    return index;
  }

  /** One of `items`, all equally likely. */
  pick<Item>(items: ArrayLike<Item>): Item {
    requireList("pick", "items", items);
    requirePositive("pick", "items.length", items.length);
    return items[this.integer(0, items.length - 1)];
  }

  /** Puts `items` in a random order, in place, and returns them. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items): Items {
    requireList("shuffle", "items", items);
    for (let last = items.length - 1; last > 0; last--) {
      const chosen = this.integer(0, last);
      const item = items[chosen];
      items[chosen] = items[last];
      items[last] = item;
    }
    return items;
  }
}

/** Picks an aligned block of 2^21 integers, then one in it, until that is in range. No step needs a 54th bit. */
function wideInteger(random: Random, min: number, max: number): number {
  for (;;) {
    const block = random.integer(Math.floor(min / TWO_TO_21), Math.floor(max / TWO_TO_21));
    const value = block * TWO_TO_21 + (random.int32() >>> 11);
    if (value >= min && value <= max) return value;
  }
}

function refuseIntegers(min: number, max: number): never {
  if (!Number.isSafeInteger(min)) refuse("integer", "min", "a safe integer", min);
  refuse("integer", "max", `a safe integer, at least min (${min})`, max);
}

function requireRange(call: string, min: number, max: number): void {
  requireFinite(call, "min", min);
  requireFinite(call, "max", max);
  requireNotNegative(call, "max - min", max - min);
}

function requireList(call: string, argument: string, list: ArrayLike<unknown>): void {
  if (!Array.isArray(list) && !ArrayBuffer.isView(list)) refuse(call, argument, "an array or a typed array", list);
}
