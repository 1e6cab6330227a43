import { expect, test } from "vitest";
import { Director } from "./director.ts";

function play(director, dropping = false) {
  while (!director.warp.finished) {
    const best = dropping && director.scene.move % 10 === 9 && director.scene.move < 80 && director.bestDrop();
    if (best) director.drop(best.lane, best.time);
    director.move();
    if (best) expect(director.move().map(({ kind }) => kind)).toContain("rolledBack");
    expect(director.scene.move).toBeLessThan(1000);
  }
  return director.scene.counts;
}

test.each([1, 2, 3, 4, 5, 6])("run %i ends right with stragglers, and so does its lazy replay", async (seed) => {
  const aggressive = new Director({ seed, cancellation: "aggressive", drops: [] });
  const first = play(aggressive, true);
  const lazy = new Director({ ...structuredClone(aggressive.script), cancellation: "lazy" });
  const second = play(lazy);
  expect(first.get("injected")).toBeGreaterThan(1);
  for (const kind of ["injected", "committed"]) expect(second.get(kind)).toBe(first.get(kind));
  expect(first.get("annihilated")).toBe(first.get("antiMessage"));
  expect(second.get("matched")).toBeGreaterThan(0);
  expect([await aggressive.agreesWithOneThread(), await lazy.agreesWithOneThread()]).toEqual([true, true]);
  lazy.script.drops.length = 0;
  expect(await lazy.agreesWithOneThread()).toBe(false);
});
