import { createHash } from "node:crypto";
import jStat from "jstat";
import { describe, expect, test } from "vitest";
import { randomFor } from "./keys.ts";
import { Random } from "./random.ts";
import { seedWords } from "./seed.ts";

const DRAWS = 200_000;
const MAX = Number.MAX_SAFE_INTEGER;
const stream = (name) => randomFor(seedWords(42), [name]);
const gauss = (mean, deviation) => (x) => jStat.normal.cdf(x, mean, deviation);

/** The p-value of Pearson's test over the cells (-∞, cuts[0]], (cuts[0], cuts[1]], ... */
function fit(draw, cumulative, cuts) {
  const counts = new Array(cuts.length + 1).fill(0);
  for (let index = 0; index < DRAWS; index++) {
    const value = draw();
    let low = 0;
    for (let high = cuts.length; low < high;) {
      const middle = (low + high) >> 1;
      if (value <= cuts[middle]) high = middle;
      else low = middle + 1;
    }
    counts[low]++;
  }
  const shares = [0, ...cuts.map(cumulative), 1];
  const terms = counts
    .map((count, cell) => [count, DRAWS * (shares[cell + 1] - shares[cell])])
    .filter(([count, expected]) => count > 0 || expected > 0)
    .map(([count, expected]) => (count - expected) ** 2 / expected);
  return 1 - jStat.chisquare.cdf(jStat.sum(terms), terms.length - 1);
}

/** Cuts at the percentiles of a pilot sample, and far into both of its tails. */
function cutsFor(draw) {
  const pilot = Float64Array.from({ length: 20_000 }, draw).sort();
  const ranks = [3, 20, 60, ...Array.from({ length: 99 }, (_, index) => 200 * (index + 1)), 19_940, 19_980, 19_996];
  return [...new Set(ranks.map((rank) => pilot[rank]))];
}

function summed(logProbability) {
  return (count) => jStat.sum(Array.from({ length: count + 1 }, (_, each) => Math.exp(logProbability(each))));
}
const poisson = (mean) => summed((k) => k * Math.log(mean) - mean - jStat.gammaln(k + 1));
const binomial = (n, p) => (count) =>
  count === n ? 1 : summed((k) => jStat.combinationln(n, k) + k * Math.log(p) + (n - k) * Math.log1p(-p))(count);

const distributions = [
  ["next", [], (x) => x],
  ["int32", [], (x) => (x + 1) / 2 ** 32 + 0.5],
  ["uniform", [-3, 5], (x) => (x + 3) / 8],
  ["integer", [1, 6], (x) => x / 6],
  ["integer", [-1e6, 1e6], (x) => (x + 1e6 + 1) / (2e6 + 1)],
  ["integer", [-5, 2 ** 21], (x) => (x + 6) / (2 ** 21 + 6)],
  ["integer", [0, 3 * 2 ** 30], (x) => x / (3 * 2 ** 30)],
  ["integer", [-MAX, MAX], (x) => x / MAX / 2 + 0.5],
  ["integer", [MAX - 4, MAX], (x) => (x - MAX + 5) / 5],
  ["bernoulli", [0.3], (x) => (x ? 1 : 0.7)],
  ["exponential", [4], (x) => 1 - Math.exp(-x / 4)],
  ["normal", [], gauss(0, 1)],
  ["normal", [10, 3], gauss(10, 3)],
  ["logNormal", [1, 0.5], (x) => jStat.lognormal.cdf(x, 1, 0.5)],
  ...[0.1, 0.9, 1, 2.5, 100].map((shape) => ["gamma", [shape, 2], (x) => jStat.gamma.cdf(x, shape, 2)]),
  ["gamma", [1e18, 1], gauss(1e18, 1e9)],
  ...[0.5, 3].map((shape) => ["weibull", [shape, 2], (x) => 1 - Math.exp(-((x / 2) ** shape))]),
  ...[1, 2, 5].map((mode) => ["triangular", [1, mode, 5], (x) => jStat.triangular.cdf(x, 1, 5, mode)]),
  ["pareto", [1.5, 2], (x) => 1 - (2 / x) ** 1.5],
  ...[0.1, 3, 9.99, 10, 17.3, 1000].map((mean) => ["poisson", [mean], poisson(mean)]),
  ["poisson", [1e15], gauss(1e15, Math.sqrt(1e15))],
  ...[
    [1, 0.4],
    [19, 0.5],
    [20, 0.5],
    [100, 0.95],
    [100, 0.8],
    [5000, 0.013],
  ].map(([n, p]) => ["binomial", [n, p], binomial(n, p)]),
  ...[3, 30].map((mean) => ["binomial", [1e15, mean / 1e15], poisson(mean)]),
  ["binomial", [MAX, 0.25], gauss(MAX / 4, Math.sqrt((MAX * 3) / 16))],
  ...[0.6, 0.01, 1e-12].map((p) => ["geometric", [p], (x) => -Math.expm1(x * Math.log1p(-p))]),
  ["weighted", [[0, 1, 0, 3, 4, 0]], (x) => [0, 1, 1, 4, 8, 8][x] / 8],
  ["pick", [Int32Array.of(10, 20, 30)], (x) => x / 30],
];

describe("goodness of fit", () => {
  test.each(distributions)("%s %j", (method, parameters, cumulative) => {
    const random = stream(`${method} ${parameters}`);
    const draw = () => Number(random[method](...parameters));
    expect(fit(draw, cumulative, cutsFor(draw))).toBeGreaterThan(1e-4);
  });

  test("the test itself notices a mean that is 3% off", () => {
    const random = stream("off");
    const draw = () => random.exponential(1.03);
    expect(fit(draw, (x) => 1 - Math.exp(-x), cutsFor(draw))).toBeLessThan(1e-6);
  });

  test.each([
    ["exponential", [1], [7, 7.7, 8.5, 10], (x) => Math.exp(-x)],
    ["normal", [], [3.4, 3.65, 3.9, 4.2], (x) => 2 * gauss(0, 1)(-x)],
  ])("the tail beyond the ziggurat of %s", (method, parameters, bounds, beyond) => {
    const random = stream("tail");
    const far = [];
    for (let index = 0; index < 4e6; index++) {
      const size = Math.abs(random[method](...parameters));
      if (size > bounds[0]) far.push(size);
    }
    for (const bound of bounds) {
      const expected = 4e6 * beyond(bound);
      expect(Math.abs(far.filter((size) => size > bound).length - expected)).toBeLessThan(4 * Math.sqrt(expected));
    }
  });

  test("shuffle makes all 24 orders of four items equally likely", () => {
    const random = stream("shuffle");
    const ranks = new Map();
    const draw = () => {
      const order = random.shuffle(["a", "b", "c", "d"]).join("");
      if (!ranks.has(order)) ranks.set(order, ranks.size + 1);
      return ranks.get(order);
    };
    expect(fit(draw, (rank) => rank / 24, cutsFor(draw))).toBeGreaterThan(1e-4);
    expect(ranks.size).toBe(24);
  });

  test("integers past 2^53 apart keep their last bit", () => {
    const random = stream("odd");
    const draw = () => Math.abs(random.integer(-MAX, MAX)) % 4;
    expect(fit(draw, (rest) => (rest + 1) / 4, [0, 1, 2])).toBeGreaterThan(1e-4);
  });

  test("integer draws again on the one word that would favour a value", () => {
    const random = new Random();
    const words = [0, -1];
    random.int32 = () => words.shift();
    expect(random.integer(0, 2)).toBe(2);
  });
});

// A change here changes the results of every seeded model.
test("the streams are pinned", () => {
  const random = stream("pinned");
  expect([random.next(), random.integer(1, 1000), random.exponential(1), random.normal()]).toMatchInlineSnapshot(`
    [
      0.848654205242386,
      948,
      0.20989856635430867,
      0.8796563836091292,
    ]
  `);
  const hash = createHash("sha256");
  for (const [method, parameters] of distributions) {
    hash.update(Array.from({ length: 2000 }, () => random[method](...parameters)).join());
  }
  hash.update(random.shuffle(Uint8Array.from({ length: 100 }, (_, index) => index)));
  expect(hash.digest("hex").slice(0, 16)).toMatchInlineSnapshot(`"c2f763e18142eef4"`);
});

test.each([
  ["uniform", [2, 2], 2],
  ["uniform", [1, 1 + Number.EPSILON], 1],
  ["integer", [-7, -7], -7],
  ["bernoulli", [0], false],
  ["bernoulli", [1], true],
  ["exponential", [0], 0],
  ["normal", [3, 0], 3],
  ["triangular", [4, 4, 4], 4],
  ["poisson", [0], 0],
  ["binomial", [0, 0.5], 0],
  ["binomial", [50, 0], 0],
  ["binomial", [50, 1], 50],
  ["geometric", [1], 1],
  ["weighted", [[0, 5e-324, 0]], 1],
  ["shuffle", [[]], []],
])("%s %j is always %j", (method, parameters, expected) => {
  const random = stream("certain");
  for (let index = 0; index < 50; index++) expect(random[method](...parameters)).toEqual(expected);
});

test.each([
  ["uniform", [2, 1], /max - min .* not -1/],
  ["uniform", [0], /max .* not undefined/],
  ["integer", [0.5, 3], /min .* not 0.5/],
  ["integer", [0, -1], /max .* at least min \(0\), not -1/],
  ["integer", [0, 2 ** 53], /max .* not 9007199254740992/],
  ["bernoulli", [30], /p .* not 30/],
  ["bernoulli", [null], /p .* not null/],
  ["exponential", ["5"], /mean .* not "5"/],
  ["exponential", [-1], /mean .* not -1/],
  ["exponential", [Infinity], /mean .* not Infinity/],
  ["normal", [0, -1], /deviation .* not -1/],
  ["logNormal", [NaN, 1], /mu .* not NaN/],
  ["gamma", [0, 1], /shape .* not 0/],
  ["weibull", [1], /scale .* not undefined/],
  ["triangular", [1, 5, 2], /mode .* not 5/],
  ["pareto", [1, 0], /min .* not 0/],
  ["poisson", [1e16], /mean must be at most 1e15/],
  ["binomial", [2.5, 0.5], /trials .* not 2.5/],
  ["geometric", [0], /p .* not 0/],
  ["weighted", [[1, -2]], /weights\[1\] .* not -2/],
  ["weighted", [[0, 0]], /sum of the weights .* not 0/],
  ["pick", [[]], /items.length .* not 0/],
  ["shuffle", [new Set([1])], /items .* not an instance of Set/],
])("%s refuses %j", (method, parameters, message) => {
  expect(() => stream("bad")[method](...parameters)).toThrow(
    expect.objectContaining({ code: "InvalidArgument", message: expect.stringMatching(message) }),
  );
});
