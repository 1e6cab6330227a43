import { expect, test } from "vitest";
import { Level } from "./index.ts";

test("10 on [0, 5) and then 2 has mean 2.8 and maximum 10 over [4, 14)", () => {
  const level = Level.make(0, 10);
  Level.reset(level, 4);
  Level.set(level, 5, 2);
  const summary = Level.summary(Object.freeze(level), 14);
  expect(summary).toMatchObject({ mean: 2.8, max: 10, min: 2, duration: 10, area: 28 });
  expect(summary.variance).toBeCloseTo(5.76, 12);
});

test("a value that lasts no time is in no figure", () => {
  const level = Level.make(0, 10);
  Level.reset(level, 5);
  Level.set(level, 5, 2);
  Level.add(level, 6, 100);
  Level.add(level, 6, -100);
  expect(Level.summary(level, 9)).toMatchObject({ mean: 2, max: 2, variance: 0 });
  expect(Level.summary(Level.make(3, 1), 3)).toMatchObject({ duration: 0, mean: NaN });
});

test("merging gives the mean for one process and the total for all", () => {
  const rising = Level.make(0);
  Level.add(rising, 5, 4);
  const levels = [rising, Level.make(0, 6)].map(Object.freeze);
  expect(Level.merge(levels, 10)).toMatchObject({ mean: 4, total: 8, min: 0, max: 6, duration: 20, variance: 6 });
});

test("refuses time that runs backwards and values that are no numbers, and changes nothing", () => {
  const level = Level.make(5, 1);
  expect(() => Level.set(level, 4, 2)).toThrow(/now .* last change \(5\), not 4/);
  expect(() => Level.summary(level)).toThrow(/Level.summary: now .* not undefined/);
  expect(() => Level.set(level, 6)).toThrow(/value .* not undefined/);
  expect(() => Level.add(level, 6, "1")).toThrow(/amount .* not "1"/);
  expect(level).toEqual(Level.make(5, 1));
});
