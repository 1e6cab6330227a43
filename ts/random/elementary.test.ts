import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { exp, log, log1p } from "./elementary.ts";

function worstError(ours, theirs, input) {
  let worst = 0;
  for (let step = 0; step < 50_000; step++) {
    const x = input((step + 0.37) / 50_000);
    worst = Math.max(worst, Math.abs(ours(x) / theirs(x) - 1));
  }
  return worst / Number.EPSILON;
}

test.each([
  ["log over all magnitudes", log, Math.log, (share) => 2 ** (2097 * share - 1074)],
  ["log near 1", log, Math.log, (share) => 0.5 + 2 * share],
  ["log1p", log1p, Math.log1p, (share) => 3 * share - 1],
  ["log1p of tiny numbers", log1p, Math.log1p, (share) => -(10 ** (-300 * share))],
  ["exp", exp, Math.exp, (share) => 1417 * share - 708],
])("%s is within 3 units in the last place", (_, ours, theirs, input) => {
  expect(worstError(ours, theirs, input)).toBeLessThanOrEqual(3);
});

test("the ends of the range", () => {
  expect([log(0), log(1), log1p(-1), log1p(0)]).toEqual([-Infinity, 0, -Infinity, 0]);
  expect([-Infinity, -745.5, -745, 0, 709.9, Infinity].map(exp)).toEqual([0, 0, 5e-324, 1, Infinity, Infinity]);
});

test.each(["./", "../blocks/"])("no source in %s uses arithmetic that differs between engines", (folder) => {
  const exact = ["abs", "ceil", "floor", "imul", "max", "min", "sqrt", "LN2", "LOG2E", "PI"];
  const url = new URL(folder, import.meta.url);
  const code = readdirSync(url)
    .filter((name) => !name.includes(".test."))
    .map((name) => readFileSync(new URL(name, url), "utf8").replace(/\/\*[^]*?\*\/|\/\/.*/g, ""))
    .join("\n");
  const used = Array.from(code.matchAll(/\bMath\b\.?(\w*)/g), (match) => match[1]);
  expect(used).toContain("sqrt");
  expect(used.filter((name) => !exact.includes(name))).toEqual([]);
  expect(code).not.toContain("**");
});
