import { expect, test } from "vitest";
import { Rand } from "../random/rand.ts";
import { Histogram, Tally } from "./index.ts";

function histogramOf(values, options) {
  const histogram = Histogram.make(options);
  for (const value of values) Histogram.add(histogram, value);
  return histogram;
}

const random = Rand.of(Rand.seed("histogram"));
const mixed = Array.from({ length: 10_000 }, () => random.pick([0, 1, 1, -1]) * random.logNormal(0, 4) + 0);

test.each([undefined, 0.001, 0.3])(
  "quantiles are within a relative error of %s at any scale and sign",
  (relativeError) => {
    const histogram = histogramOf(mixed, { relativeError });
    const sorted = Float64Array.from(mixed).sort();
    for (let percent = 1; percent < 100; percent++) {
      const exact = sorted[percent * 100 - 1];
      const error = Math.abs(Histogram.quantile(histogram, percent / 100) - exact);
      expect(error).toBeLessThanOrEqual(Math.abs(exact) * (relativeError ?? 0.02));
    }
    expect([0, 1].map((q) => Histogram.quantile(histogram, q))).toEqual([sorted[0], sorted.at(-1)]);
  },
);

test("repeated values give exact quantiles", () => {
  const histogram = histogramOf([...new Array(7).fill(0), ...new Array(90).fill(5), 7, 7, 1e300]);
  expect([0.07, 0.08, 0.97, 0.99, 1].map((q) => Histogram.quantile(histogram, q))).toEqual([0, 5, 5, 7, 1e300]);
});

test("bins of one width start at multiples of it", () => {
  expect(Histogram.bins(histogramOf([12, 0, 4.9, -1, 5, 14, 10], { width: 5 }))).toEqual([
    { from: -5, to: 0, count: 1 },
    { from: 0, to: 5, count: 2 },
    { from: 5, to: 10, count: 1 },
    { from: 10, to: 15, count: 3 },
  ]);
});

test("widening bins do not overlap, and each counts the values between its edges", () => {
  const values = [...mixed, -2, -1, -0.999, 1, 2];
  const bins = Histogram.bins(histogramOf(values, { relativeError: 0.25 }));
  bins.forEach(({ from, to, count }, index) => {
    expect(values.filter((value) => value >= from && value < to).length).toBe(count);
    expect(to).toBeLessThanOrEqual(bins[index + 1]?.from ?? Infinity);
  });
});

test("merging equals one histogram of everything", () => {
  const merged = Histogram.merge([[], mixed.slice(0, 3000), mixed.slice(3000)].map((part) => histogramOf(part)));
  const whole = histogramOf(mixed);
  expect(Histogram.bins(merged)).toEqual(Histogram.bins(whole));
  for (const q of [0, 0.1, 0.8, 0.99]) expect(Histogram.quantile(merged, q)).toBe(Histogram.quantile(whole, q));
  expect(Histogram.summary(merged).mean).toBeCloseTo(Histogram.summary(whole).mean, 6);
  expect(() => Histogram.merge([whole, Histogram.make({ width: 1 })])).toThrow(/0 and 1 .* different options/);
});

test("a reset keeps the options and nothing else", () => {
  const histogram = histogramOf(mixed, { width: 1000 });
  Histogram.reset(histogram);
  expect(histogram).toEqual(Histogram.make({ width: 1000 }));
  expect(Histogram.quantile(histogram, 0.5)).toBeNaN();
  expect(Histogram.summary(histogram)).toEqual(Tally.summary(Tally.make()));
});

test("one bin too many is refused, and nothing is lost", () => {
  const histogram = histogramOf(new Array(65_536).keys(), { width: 1 });
  expect(() => Histogram.add(histogram, -1)).toThrow(/more than 65536 bins/);
  expect(Histogram.summary(histogram)).toMatchObject({ count: 65_536, min: 0 });
});

test("refuses bad arguments", () => {
  expect(() => Histogram.make({ width: 0 })).toThrow(/width/);
  expect(() => Histogram.make({ bins: 10 })).toThrow(/one of relativeError, width, not "bins"/);
  expect(() => Histogram.make({ width: 1, relativeError: 0.1 })).toThrow(/left out/);
  expect(() => Histogram.make({ relativeError: 0 })).toThrow(/from 0.001 to 1/);
  expect(() => Histogram.add(Histogram.make(), NaN)).toThrow(/not NaN/);
  expect(() => Histogram.quantile(Histogram.make(), 95)).toThrow(/from 0 to 1, not 95/);
});
