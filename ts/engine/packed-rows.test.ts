import { expect, test } from "vitest";
import { firstDifference } from "../model/difference.ts";
import { forgetRow, packRow, unpackRow } from "./packed-rows.ts";

const cyclic = { n: 1, inner: {} };
cyclic.inner.outer = cyclic;
const wide = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`key${i}`, i]));
const flat = [{}, { b: -0, a: NaN }, { a: NaN, b: -0 }, { 2: "x", 1: null, z: undefined, big: 1n }, wide(32)];
const others = [undefined, null, "text", -1, [1, 2], new Map([[1, 2]]), { constructor: 1 }, cyclic, wide(33), wide(40)];

test("rows of many shapes cross threads unchanged, and only flat ones are taken apart", () => {
  const dictionaries = Array.from({ length: 20 }, (_, i) => ({ [`word ${i}`]: i }));
  const rows = Array.from({ length: 6 }, () => [...flat, ...others, ...dictionaries]).flat();
  const packed = { values: [], keyLists: [] };
  const starts = rows.map((row) => packRow(packed, row, true));
  const arrived = structuredClone(packed);
  rows.forEach((row, i) => {
    expect(firstDifference(unpackRow(arrived, starts[i]), row, `row ${i}`)).toBeUndefined();
    expect(packed.values[starts[i]] < 0).toBe(others.includes(row));
  });
});

test("forgetting a row leaves its neighbours whole", () => {
  const packed = { values: [], keyLists: [] };
  const starts = [{ a: "one" }, { a: "two", b: "three" }, ["four"], { a: "five" }].map((row) =>
    packRow(packed, row, true),
  );
  forgetRow(packed, starts[1]);
  forgetRow(packed, starts[2]);
  expect(JSON.stringify(packed.values)).not.toMatch(/two|three|four/);
  expect([starts[0], starts[3]].map((at) => unpackRow(packed, at))).toEqual([{ a: "one" }, { a: "five" }]);
});
