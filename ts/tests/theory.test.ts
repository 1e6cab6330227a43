import { Rand, replicate, start, summarize } from "tidewarp";
import { expect, test } from "vitest";
import { flood, wellMixed } from "./models/live.js";
import { someModes } from "./modes.ts";

test("flooding a graph gives exactly the times of Dijkstra's algorithm", async () => {
  const random = Rand.of(Rand.seed("graph"));
  const edge = () => [random.integer(0, 1499), random.pick([0, 1, 0.1, random.uniform(0, 3)])];
  const edges = Array.from({ length: 1500 }, () => [edge(), edge(), edge()]);
  const shortest = new Float64Array(1500).fill(Infinity).fill(0, 0, 1);
  for (const open = new Set(edges.keys()); open.size > 0;) {
    const nearest = [...open].reduce((a, b) => (shortest[b] < shortest[a] ? b : a));
    open.delete(nearest);
    for (const [to, delay] of edges[nearest]) shortest[to] = Math.min(shortest[to], shortest[nearest] + delay);
  }
  expect(shortest.filter(Number.isFinite).length).toSatisfy((reached) => reached > 1000 && reached < 1500);
  for (const mode of someModes) {
    const simulation = await start(flood, { params: { edges }, ...mode });
    simulation.inject(0, 0, "signal");
    expect((await simulation.runUntil()).column("node", "reached")).toEqual(shortest);
    await simulation.close();
  }
});

test("major outbreaks in a well-mixed population with R0 = 2 infect 0.796812 of it", async () => {
  const measure = (result) => result.column("person", "infected").reduce((sum, one) => sum + one, 0) / 5000;
  const runs = await replicate(wellMixed, { seeds: 120, measure });
  const [{ count, mean, standardError }] = summarize(runs.filter(({ value }) => value > 0.1));
  expect(Math.abs(mean - 0.796812)).toBeLessThan(4 * standardError);
  expect(standardError).toBeLessThan(0.003);
  // Half of all outbreaks die out early.
  expect(Math.abs(count - 60)).toBeLessThan(4 * Math.sqrt(30));
});
