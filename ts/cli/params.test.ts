import { expect, test } from "vitest";
import { readParams } from "./params.ts";

const defaults = {
  rate: 1,
  open: true,
  name: "a",
  big: 1n,
  list: [1],
  bytes: new Uint8Array(),
  bigs: new BigInt64Array(),
  halves: new Float16Array(),
  set: new Set(),
  map: new Map([[0, 0]]),
  any: null,
};
const parse = async (setting) => Object.values(await readParams(defaults, { param: [setting] }))[0];

test.each([
  ["rate=.5", 0.5],
  ["rate=Infinity", Infinity],
  ["open=false", false],
  ["name=1=2", "1=2"],
  ["big=9007199254740993", 9007199254740993n],
  ["list=[1,2]", [1, 2]],
  ["bytes=[255]", new Uint8Array([255])],
  ['bigs=[-1,"9007199254740993"]', new BigInt64Array([-1n, 9007199254740993n])],
  ["halves=[0.1]", new Float16Array([0.1])],
  ["set=[1]", new Set([1])],
  ['map={"1":2}', new Map([[1, 2]])],
  ["any=word", "word"],
])("%s takes the type of its default", async (setting, value) => {
  expect(await parse(setting)).toEqual(value);
});

test.each([
  ["rate", /takes name=value/],
  ["rate=", /rate must be a number/],
  ["rate=1,5", /rate must be a number/],
  ["open=no", /true or false/],
  ["list=1", /a JSON array/],
  ["bytes=[256]", /bytes\[0\] is 256, which a Uint8Array cannot hold/],
  ["halves=[70000]", /which a Float16Array cannot hold/],
  ["bigs=[1.5]", /bigs\[0\] must be a whole number/],
  ["bigs=[9007199254740993]", /bigs\[0\] must be a whole number \(in quotes/],
  ['bigs=["9223372036854775808"]', /which a BigInt64Array cannot hold/],
  ['map={"one":2}', /A key of --param: map must be a number/],
])("%s is refused", async (setting, message) => {
  await expect(parse(setting)).rejects.toThrow(message);
});
