import jStat from "jstat";
import { describe, expect, test } from "vitest";
import { keyByEvent, randomFor } from "./keys.ts";
import { Random } from "./random.ts";
import { seedWords } from "./seed.ts";

const seed = seedWords(42);
const words = new Int32Array(6);
const times = new Float64Array(words.buffer, 0, 2);

function atEvent(time, sentAt, sequence, sender) {
  const random = new Random();
  times[0] = time;
  times[1] = sentAt;
  words[4] = sequence;
  words[5] = sender;
  keyByEvent(random, seed, words);
  return random;
}

/** The p-value of Pearson's test that pairs of draws fill a 16 by 16 grid evenly. */
function independence(first, second) {
  const counts = new Array(256).fill(0);
  first.forEach((draw, index) => counts[16 * Math.floor(16 * draw) + Math.floor(16 * second[index])]++);
  const expected = first.length / 256;
  return 1 - jStat.chisquare.cdf(jStat.sum(counts.map((count) => (count - expected) ** 2 / expected)), 255);
}

describe("neighbours draw independently", () => {
  test.each([
    ["senders", (n) => atEvent(5, 4, 0, n)],
    ["sequences", (n) => atEvent(5, 4, n, 7)],
    ["whole times", (n) => atEvent(n + 1, n, 0, 7)],
    ["times one bit apart", (n) => atEvent(1 + n * Number.EPSILON, 0, 0, 7)],
    ["sending times", (n) => atEvent(1e6, n, 0, 7)],
    ["number keys", (n) => randomFor(seed, ["flight", n])],
    ["first keys", (n) => randomFor(seed, [n, 1])],
    ["string keys", (n) => randomFor(seed, [`flight ${n}`])],
    ["seeds", (n) => randomFor(seedWords(n), [])],
  ])("%s", (_, make) => {
    const streams = Array.from({ length: 40_000 }, (_, n) => make(n));
    const first = streams.map((random) => random.next());
    const second = streams.map((random) => random.next());
    const lowBits = (draw) => (draw * 2 ** 23) % 1;
    const even = first.filter((_, n) => n % 2 === 0);
    const odd = first.filter((_, n) => n % 2 === 1);
    expect(independence(even, odd)).toBeGreaterThan(1e-4);
    expect(independence(even.map(lowBits), odd.map(lowBits))).toBeGreaterThan(1e-4);
    expect(independence(first, second)).toBeGreaterThan(1e-4);
    expect(new Set([...first, ...second]).size).toBe(80_000);
  });
});

test("any one bit of an order key flips each bit of the first draw half the time", () => {
  const trials = 2000;
  let worst = 0;
  for (let bit = 0; bit < 192; bit++) {
    const flips = new Array(32).fill(0);
    for (let trial = 0; trial < trials; trial++) {
      const random = atEvent(3 * trial + 1, trial, 0, trial % 64);
      const before = random.int32();
      words[bit >> 5] ^= 1 << bit;
      keyByEvent(random, seed, words);
      const changed = before ^ random.int32();
      for (let output = 0; output < 32; output++) flips[output] += (changed >>> output) & 1;
    }
    worst = Math.max(worst, ...flips.map((count) => Math.abs(count - trials / 2) / Math.sqrt(trials / 4)));
  }
  expect(worst).toBeLessThan(5);
});

test("a million keys of a whole-number model give a million streams", () => {
  const draws = Float64Array.from({ length: 2 ** 20 }, (_, n) =>
    atEvent(n & 63, (n >> 6) & 63, (n >> 12) & 3, n >> 14).next(),
  ).sort();
  expect(draws.filter((draw, index) => draw === draws[index + 1]).length).toBe(0);
});

test("keying forgets earlier draws", () => {
  const random = atEvent(2.5, 1, 0, 3);
  const draws = [random.normal(), random.next()];
  random.normal();
  keyByEvent(random, seed, words);
  expect([random.normal(), random.next()]).toEqual(draws);
});

test("seeds and keys are pinned", () => {
  expect(Array.from(seed)).toMatchInlineSnapshot(`
    [
      364201574,
      -1204752497,
      1103033922,
      -143803073,
    ]
  `);
  expect([atEvent(2.5, 1, 0, 3).next(), randomFor(seed, ["flight", 7]).next()]).toMatchInlineSnapshot(`
    [
      0.33355994487101415,
      0.775052106683264,
    ]
  `);
});

test("keys are told apart by type, length and order", () => {
  const lists = [[], [""], ["", ""], [0], [0, 0], [1], ["1"], [1, 2], [2, 1], [12], ["ab", "c"], ["a", "bc"], ["abc"]];
  lists.push(["abc\0"], ["abcd"], ["abcde"], [1.5], [2 ** 32 + 1], [-1], [Infinity]);
  expect(new Set(lists.map((keys) => randomFor(seed, keys).next())).size).toBe(lists.length);
  expect(randomFor(seed, [-0]).next()).toBe(randomFor(seed, [0]).next());
});

test.each([undefined, null, NaN, true, 1n, {}, [[1]]])("the key %s is refused", (key) => {
  expect(() => randomFor(seed, ["flight", key])).toThrow(/randomFor: key 2 must be a number or a string/);
});

test("a seed is its text, and other seeds differ", () => {
  expect(seedWords("42")).toEqual(seed);
  const seeds = [0, 1, -1, 0.5, 2 ** 32, 2 ** 32 + 1, 1e300, "", "\0", "a", "a\0", "aa", "ab", "ba", "042", "é"];
  expect(new Set(seeds.flatMap((each) => Array.from(seedWords(each)))).size).toBe(4 * seeds.length);
  for (const bad of [NaN, undefined, {}]) expect(() => seedWords(bad)).toThrow(/a finite number or a string/);
});
