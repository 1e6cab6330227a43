import { expect, test } from "vitest";
import { createMachine } from "xstate";
import { Configurations } from "./configurations.ts";

const names = Array.from({ length: 200 }, (_, index) => `S${index}`);
const states = Object.fromEntries(names.map((name) => [name, { id: name, tags: name.toLowerCase() }]));
const machine = createMachine({ id: "many", type: "parallel", states });

test("equal lists of states are one, and a list that starts another is not", () => {
  const configurations = new Configurations(machine);
  const pair = configurations.find(["S1", "S2"]);
  expect(configurations.find(["S1", "S2"])).toBe(pair);
  expect(configurations.find(["S1"]).tags).toEqual(new Set(["s1"]));
  expect(configurations.find(["S2", "S1"]).nodes).toEqual(pair.nodes.toReversed());
});

test("past its limit it remembers no more, and stays right", () => {
  const configurations = new Configurations(machine);
  for (const first of names) for (const second of names) configurations.find([first, second]);
  const [once, again] = [1, 2].map(() => configurations.find(["S199", "S3"]));
  expect(again).not.toBe(once);
  expect(again.nodes.map(({ id }) => id)).toEqual(["S199", "S3"]);
});
