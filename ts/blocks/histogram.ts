// Only bins that hold something are stored, in rising order, as three numbers each: the least value seen in the bin,
// the greatest, and the count. So no range is declared, an outlier costs one bin, and a bin that only ever saw one
// value gives exact quantiles.

import { refuse, requireFinite, requireFraction, requireOptions, requirePositive } from "../model/arguments.ts";
import { TidewarpError } from "../model/errors.ts";
import { addMoments, addValue, type Moments, noMoments } from "./moments.ts";
import { Tally, type TallySummary } from "./tally.ts";

export interface Histogram extends Moments {
  /** The width of every bin, or 0 if `binsPerOctave` sets the widths. */
  width: number;
  binsPerOctave: number;
  binCount: number;
  cells: Float64Array;
}

/** Give one of these, or neither. */
export interface HistogramOptions {
  /** Bins widen with their values, so that a quantile is off by at most this share of itself. Default: 0.02. */
  relativeError?: number;
  /** Bins all have this width, and one starts at 0. */
  width?: number;
}

/** Counts the values from `from` up to, but not including, `to`. */
export interface Bin {
  from: number;
  to: number;
  count: number;
}

const LEAST = 0;
const GREATEST = 1;
const COUNT = 2;
const CELLS_PER_BIN = 3;
/** Opening a bin moves those above it, so their number needs a bound. */
const MAX_BINS = 65_536;
const LEAST_NORMAL = 2.2250738585072014e-308;
const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** The power of two at the near end of the octave, [1, 2) or [-2, -1) and so on, that holds `value`. */
function octaveOf(value: number): number {
  bits.setFloat64(0, value < 0 ? value * (1 - Number.EPSILON / 2) : value);
  bits.setInt32(0, bits.getInt32(0) & 0x7ff00000);
  bits.setInt32(4, 0);
  return Math.max(bits.getFloat64(0), LEAST_NORMAL);
}

/** The lower edge (`side` 0) or upper edge (1) of the bin for `value`. */
function edge({ width, binsPerOctave }: Histogram, value: number, side: 0 | 1): number {
  if (width > 0) return (Math.floor(value / width) + side) * width;
  const octave = octaveOf(value);
  return ((Math.floor((value / octave) * binsPerOctave) + side) / binsPerOctave) * octave;
}

function firstBinReaching({ cells, binCount }: Histogram, value: number): number {
  let low = 0;
  for (let high = binCount; low < high;) {
    const middle = (low + high) >> 1;
    if (cells[middle * CELLS_PER_BIN + GREATEST] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

function openBin(histogram: Histogram, at: number, value: number): void {
  if (histogram.binCount === MAX_BINS) {
    const message = `Histogram: ${value} would need more than ${MAX_BINS} bins. Raise width or relativeError`;
    throw new TidewarpError("InvalidArgument", message, { value });
  }
  const end = histogram.binCount++ * CELLS_PER_BIN;
  if (end === histogram.cells.length) {
    const grown = new Float64Array(end + CELLS_PER_BIN * (4 + (histogram.binCount >> 2)));
    grown.set(histogram.cells);
    histogram.cells = grown;
  }
  histogram.cells.copyWithin(at + CELLS_PER_BIN, at, end).set([value, value, 0], at);
}

function record(histogram: Histogram, value: number, count: number): void {
  const { cells, binCount } = histogram;
  const bin = firstBinReaching(histogram, value);
  let at = bin * CELLS_PER_BIN;
  if (bin === binCount || value < cells[at + LEAST]) {
    const from = edge(histogram, value, 0);
    if (bin < binCount && edge(histogram, cells[at + LEAST], 0) === from) {
      cells[at + LEAST] = value;
    } else if (bin > 0 && edge(histogram, cells[at - CELLS_PER_BIN + LEAST], 0) === from) {
      at -= CELLS_PER_BIN;
      cells[at + GREATEST] = value;
    } else {
      openBin(histogram, at, value);
    }
  }
  histogram.cells[at + COUNT] += count;
}

function empty(width: number, binsPerOctave: number): Histogram {
  return { ...noMoments(), width, binsPerOctave, binCount: 0, cells: new Float64Array(0) };
}

/**
 * A tally that also gives quantiles and bins. It needs no range in advance.
 *
 * @example
 * const waits = Histogram.make();
 * Histogram.add(waits, ctx.now - event.arrivedAt);
 * Histogram.quantile(waits, 0.95);
 */
export const Histogram = {
  make(options: HistogramOptions = {}): Histogram {
    requireOptions("Histogram.make", options, ["relativeError", "width"]);
    const { width, relativeError } = options;
    if (width !== undefined) {
      requirePositive("Histogram.make", "width", width);
      if (relativeError !== undefined)
        refuse("Histogram.make", "relativeError", "left out beside width", relativeError);
      return empty(width, 0);
    }
    const error = relativeError ?? 0.02;
    if (!(typeof error === "number" && error >= 0.001 && error <= 1)) {
      refuse("Histogram.make", "relativeError", "a number from 0.001 to 1", error);
    }
    return empty(0, Math.ceil(1 / error));
  },

  add(histogram: Histogram, value: number): void {
    requireFinite("Histogram.add", "value", value);
    record(histogram, value, 1);
    addValue(histogram, value, 1);
  },

  /** Forgets every observation, as at the end of a warm-up. */
  reset(histogram: Histogram): void {
    Object.assign(histogram, empty(histogram.width, histogram.binsPerOctave));
  },

  /** A new histogram of all the observations of these, which must have been made with the same options. */
  merge(histograms: Iterable<Histogram>): Histogram {
    const parts = Array.from(histograms);
    const merged = parts.length > 0 ? empty(parts[0].width, parts[0].binsPerOctave) : Histogram.make();
    parts.forEach((part, index) => {
      if (part.width !== merged.width || part.binsPerOctave !== merged.binsPerOctave) {
        const message = `Histogram.merge: histograms 0 and ${index} were made with different options`;
        throw new TidewarpError("InvalidArgument", message);
      }
      for (let at = 0; at < part.binCount * CELLS_PER_BIN; at += CELLS_PER_BIN) {
        record(merged, part.cells[at + LEAST], part.cells[at + COUNT]);
        record(merged, part.cells[at + GREATEST], 0);
      }
      addMoments(merged, part);
    });
    return merged;
  },

  /** Estimates the least observation that a share `q` of all are at or below. It is `NaN` if there are none. */
  quantile({ cells, weight }: Histogram, q: number): number {
    requireFraction("Histogram.quantile", "q", q);
    if (weight === 0) return NaN;
    // The last factor keeps 0.07 * 100, which rounds to just over 7, at rank 7.
    let rank = Math.max(1, Math.ceil(q * weight * (1 - 2 * Number.EPSILON)));
    let at = 0;
    for (; rank > cells[at + COUNT]; at += CELLS_PER_BIN) rank -= cells[at + COUNT];
    const [least, greatest, count] = cells.subarray(at, at + CELLS_PER_BIN);
    return rank === count ? greatest : least + (greatest - least) * ((rank - 1) / (count - 1));
  },

  /** The bins that hold something, in rising order. */
  bins(histogram: Histogram): Bin[] {
    return Array.from({ length: histogram.binCount }, (_, bin) => {
      const [least, , count] = histogram.cells.subarray(bin * CELLS_PER_BIN);
      return { from: edge(histogram, least, 0), to: edge(histogram, least, 1), count };
    });
  },

  /** These figures come from the values themselves, not from the bins. */
  summary(histogram: Histogram): TallySummary {
    return Tally.summary(histogram);
  },
};
