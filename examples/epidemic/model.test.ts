import { replicate, simulate } from "tidewarp";
import { expect, test } from "vitest";
import { expectAgreement } from "../agreement.ts";
import { randomGraph } from "./graph.ts";
import model, { measure } from "./model.ts";
import { finalSize } from "./theory.ts";

test("outbreaks with a reproduction number of 2 reach the final size of theory", async () => {
  expect(finalSize(2).toFixed(6)).toBe("0.796812");
  // Each graph has a final size of its own, so each run gets another.
  const runs = [];
  for (let seed = 1; seed <= 16; seed++) {
    const params = { graph: randomGraph(10_000 + seed, 8) };
    runs.push(...(await replicate(model, { seeds: [seed], params, workers: 1, measure })));
  }
  expectAgreement(runs, { finalSize: finalSize(2) }, 0.005);
});

test("every contact is mutual", () => {
  const { offsets, contacts } = randomGraph(200, 6);
  const of = (person) => [...contacts.subarray(offsets[person], offsets[person + 1])];
  expect([offsets[0], offsets[200]]).toEqual([0, 1200]);
  for (let person = 0; person < 200; person++) for (const other of of(person)) expect(of(other)).toContain(person);
});

test("threads infect the same people at the same times", async () => {
  const params = { graph: randomGraph(20_000, 8) };
  const [one, two] = await Promise.all([1, 2].map((workers) => simulate(model, { params, workers })));
  expect(two.stats.workers).toBe(2);
  expect(two.column("person", "infectedAt")).toEqual(one.column("person", "infectedAt"));
});
