import { expect, test } from "vitest";
import { randomFor } from "./keys.ts";
import { Rand } from "./rand.ts";
import { Random } from "./random.ts";
import { seedWords } from "./seed.ts";

const draws = (random) => [random.next(), random.integer(1, 1e12), random.gamma(0.5, 1), random.poisson(40)];

test("a stream in the state gives the draws of the generator with those words", () => {
  const state = { served: 0, ...Rand.seed("queue") };
  const plain = Object.assign(new Random(), { a: state.rand0, b: state.rand1, c: state.rand2, d: state.rand3 });
  for (let round = 0; round < 200; round++) expect(draws(Rand.of(state))).toEqual(draws(plain));
});

test("the stream is pinned", () => {
  expect(draws(Rand.of(Rand.seed(7)))).toMatchInlineSnapshot(`
    [
      0.538593362646981,
      892423115472,
      0.026126969531747497,
      45,
    ]
  `);
});

test("restoring the state restores the position", () => {
  const state = Rand.seed(1);
  const random = Rand.of(state);
  const saved = structuredClone(state);
  const first = draws(random);
  expect(draws(random)).not.toEqual(first);
  Object.assign(state, saved);
  expect(draws(random)).toEqual(first);
});

test("two views of one state share the stream", () => {
  const state = Rand.seed(1);
  const [one, other, alone] = [Rand.of(state), Rand.of(state), Rand.of(Rand.seed(1))];
  expect([one.next(), other.next(), one.next()]).toEqual([alone.next(), alone.next(), alone.next()]);
});

test("seeding from a generator follows its keys and advances it", () => {
  const source = () => randomFor(seedWords(1), ["arrivals"]);
  const random = source();
  expect(Rand.seed(random)).toEqual(Rand.seed(source()));
  expect(Rand.seed(random)).not.toEqual(Rand.seed(source()));
});

test("a frozen state is refused with the cure, and its copy works", () => {
  const state = Object.freeze(Rand.seed(1));
  expect(() => Rand.of(state).next()).toThrow(/frozen.*\{ \.\.\.state \}/);
  expect(draws(Rand.of({ ...state }))).toEqual(draws(Rand.of(Rand.seed(1))));
});

test("every word written fits an i32 field", () => {
  const cells = new Int32Array(4);
  const state = {};
  Object.keys(Rand.fields).forEach((name, index) =>
    Object.defineProperty(state, name, {
      get: () => cells[index],
      set(value) {
        if (value !== (value | 0)) throw new RangeError(`${value} does not fit`);
        cells[index] = value;
      },
    }),
  );
  Object.assign(state, Rand.seed(3));
  const plain = Rand.seed(3);
  for (let round = 0; round < 200; round++) expect(draws(Rand.of(state))).toEqual(draws(Rand.of(plain)));
});

test("a state that was never seeded is refused, since every process would draw alike", () => {
  expect(() => Rand.of({ rand0: 0, rand1: 0, rand2: 0, rand3: 0 }).next()).toThrow(/Rand\.seed/);
  expect(() => Rand.of({ served: 0 }).integer(1, 6)).toThrow(/Rand\.seed/);
  expect(() => Rand.of(undefined)).toThrow(/state must be an object/);
});
