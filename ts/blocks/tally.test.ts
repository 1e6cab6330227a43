import { expect, test } from "vitest";
import { Tally } from "./index.ts";

function tallyOf(values) {
  const tally = Tally.make();
  for (const value of values) Tally.add(tally, value);
  return tally;
}

test("summarises a sample", () => {
  expect(Tally.summary(tallyOf([1, 3, 5]))).toEqual({
    count: 3,
    sum: 9,
    mean: 3,
    variance: 4,
    deviation: 2,
    min: 1,
    max: 5,
  });
});

test("says NaN where there is too little data", () => {
  expect(Tally.summary(Tally.make())).toMatchObject({ count: 0, sum: 0, mean: NaN, variance: NaN, max: NaN });
  expect(Tally.summary(tallyOf([-4]))).toMatchObject({ mean: -4, variance: NaN, max: -4 });
});

test("a large mean does not swamp the variance", () => {
  expect(Tally.summary(tallyOf([4, 7, 13, 16].map((value) => 1e12 + value))).variance).toBeCloseTo(30, 6);
});

test("merging equals one tally of everything, and leaves the parts alone", () => {
  const parts = [[], [1, 2], [], [30, 40, 50], [-3]].map((values) => Object.freeze(tallyOf(values)));
  const merged = Tally.summary(Tally.merge(parts));
  expect(merged).toMatchObject({ count: 6, mean: 20, min: -3, max: 50 });
  expect(merged.variance).toBeCloseTo(522.8, 10);
});

test("a reset forgets the warm-up", () => {
  const tally = tallyOf([1000]);
  Tally.reset(tally);
  Tally.add(tally, 2);
  expect(tally).toEqual(tallyOf([2]));
});

test.each([NaN, Infinity, undefined, "5"])("refuses %s", (value) => {
  expect(() => Tally.add(Tally.make(), value)).toThrow(/Tally.add: value must be a finite number/);
});
