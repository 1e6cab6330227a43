// Poisson and binomial draws. Small means are found by inversion. From a mean of 10, Hörmann's transformed rejection
// takes constant time: "The transformed rejection method for generating Poisson random variables" and "The generation
// of binomial random variates" (both 1993), whose fitted constants these are.

import { exp, log1p } from "./elementary.ts";
import type { UniformSource } from "./ziggurat.ts";

const REJECTION_FROM_MEAN = 10;

/** The curve that covers a distribution. */
interface Hat {
  centre: number;
  /** The papers' a, b and v_r. */
  tail: number;
  width: number;
  squeeze: number;
  largest: number;
  /** The probability of a count, scaled to lie under the hat. */
  height(count: number): number;
}

function drawUnder({ centre, tail, width, squeeze, largest, height }: Hat, source: UniformSource): number {
  // The whole part is added last, since a huge centre has no digits to spare for the fraction.
  const whole = Math.floor(centre);
  for (;;) {
    const across = source.next() - 0.5;
    const up = source.next();
    const margin = 0.5 - Math.abs(across);
    const count = whole + Math.floor(((2 * tail) / margin + width) * across + (centre - whole));
    if (margin >= 0.07 && up <= squeeze) return count;
    if (count >= 0 && count <= largest && up < height(count) * (tail / (margin * margin) + width)) return count;
  }
}

/** Walks up from 0, where the probability of each count is that of the last times `base / count - decline`. */
function invert(source: UniformSource, probabilityOfZero: number, base: number, decline: number): number {
  // Rounding can leave the probabilities just short of 1 in sum; a draw in that gap is made again.
  for (;;) {
    let rest = source.next();
    for (let count = 0, probability = probabilityOfZero; probability > 1e-20;) {
      if (rest < probability) return count;
      rest -= probability;
      probability *= base / ++count - decline;
    }
  }
}

/** In Loader's saddle-point form, which subtracts no huge terms from each other. */
function poissonProbability(count: number, mean: number): number {
  if (count < 16) {
    let probability = exp(-mean);
    for (let factor = 1; factor <= count; factor++) probability *= mean / factor;
    return probability;
  }
  const square = count * count;
  const stirlingError = (1 / 12 - (1 / 360 - (1 / 1260 - 1 / 1680 / square) / square) / square) / count;
  const excess = count - mean;
  return exp(excess - count * log1p(excess / mean) - stirlingError) / Math.sqrt(2 * Math.PI * count);
}

export function drawPoisson(source: UniformSource, mean: number): number {
  if (mean < REJECTION_FROM_MEAN) return invert(source, exp(-mean), mean, 0);
  const width = 0.931 + 2.53 * Math.sqrt(mean);
  const hat: Hat = {
    centre: mean + 0.43,
    tail: -0.059 + 0.02483 * width,
    width,
    squeeze: 0.9277 - 3.6224 / (width - 2),
    largest: Number.MAX_SAFE_INTEGER,
    height: (count) => poissonProbability(count, mean) / (1.1239 + 1.1328 / (width - 3.4)),
  };
  return drawUnder(hat, source);
}

export function drawBinomial(source: UniformSource, trials: number, p: number): number {
  if (p > 0.5) return trials - drawBinomial(source, trials, 1 - p);
  const mean = trials * p;
  if (mean < REJECTION_FROM_MEAN) {
    const odds = p / (1 - p);
    return invert(source, exp(trials * log1p(-p)), (trials + 1) * odds, odds);
  }
  const deviation = Math.sqrt(mean * (1 - p));
  const width = 1.15 + 2.53 * deviation;
  // A binomial count is one of two Poisson counts, given their sum.
  const weight = (count: number): number =>
    poissonProbability(count, mean) * poissonProbability(trials - count, trials - mean);
  const hat: Hat = {
    centre: mean + 0.5,
    tail: -0.0873 + 0.0248 * width + 0.01 * p,
    width,
    squeeze: 0.92 - 4.2 / width,
    largest: trials,
    height: (count) => weight(count) / weight(Math.floor(mean + p)) / ((2.83 + 5.1 / width) * deviation),
  };
  return drawUnder(hat, source);
}
