import { expect, test } from "vitest";
import { summarize } from "./summarize.ts";

const runsOf = (scenario, values) => values.map((value, index) => ({ scenario, seed: index + 1, value }));

// Two-sided points of Student's distribution, as printed in tables.
test.each([
  [2, 0.95, 12.7062],
  [3, 0.9, 2.92],
  [10, 0.95, 2.2622],
  [31, 0.99, 2.75],
  [100_001, 0.95, 1.96],
])("%i runs at confidence %f are %f standard errors wide", (count, confidence, point) => {
  const [row] = summarize(runsOf("a", [...Array(count).keys()]), { confidence });
  expect(row.mean).toBe((count - 1) / 2);
  expect(row.standardError).toBeCloseTo(Math.sqrt((count + 1) / 12), 6);
  expect((row.high - row.mean) / row.standardError).toBeCloseTo(point, 3);
  expect((row.mean - row.low) / row.standardError).toBeCloseTo(point, 3);
});

test("differences pair by seed, whatever the order, and find what unpaired intervals hide", () => {
  const runs = [...runsOf("old", [100, 200, 300]), ...runsOf("new", [101, 202, 303, 999]).reverse()];
  const [old, changed] = summarize(runs);
  expect(old.difference).toBeUndefined();
  expect(changed.difference).toMatchObject({ count: 3, mean: 2, standardError: Math.sqrt(1 / 3) });
  expect(summarize(runs, { baseline: "new" })[0].difference.mean).toBe(-2);
});

test("an object gives a row for each metric, a boolean a share, and one run no interval", () => {
  const values = [true, false, false, false].map((late) => ({ wait: 3, late }));
  expect(summarize(runsOf("a", values))).toMatchObject([
    { metric: "wait", mean: 3, low: 3, high: 3 },
    { metric: "late", mean: 0.25 },
  ]);
  expect(summarize(runsOf("a", [5]))).toEqual([
    { scenario: "a", metric: "value", count: 1, mean: 5, standardError: NaN, low: NaN, high: NaN },
  ]);
  expect(summarize([])).toEqual([]);
});

test.each([
  [runsOf("a", [1, undefined]), {}, /value of scenario "a", seed 2 must be a number, not undefined/],
  [runsOf("a", [{ wait: "3" }]), {}, /wait of scenario "a"/],
  [runsOf("a", [new Map()]), {}, /Map/],
  [[...runsOf("a", [1]), ...runsOf("a", [1])], {}, /given once/],
  [runsOf("a", [1]), { confidence: 95 }, /such as 0.95/],
  [runsOf("a", [1]), { baseline: "b" }, /one of "a"/],
  [runsOf("a", [1]), { level: 0.9 }, /confidence, baseline/],
  [Promise.resolve([]), {}, /Promise/],
])("bad input %# is refused", (runs, options, message) => {
  expect(() => summarize(runs, options)).toThrow(message);
});
