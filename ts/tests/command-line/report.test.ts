import { expect, test } from "vitest";
import { workspace } from "./harness.ts";

const part = (page, id) => new RegExp(`id="${id}">(.*?)</(?:section|ul)>`, "s").exec(page)[1];

test("the report of a star names its hub, and those that caused rollbacks", async () => {
  const { json, read } = workspace();
  const { stats } = await json("run cases --export star --until 500 --workers 2 --report star.html");
  const page = read("star.html");
  expect(part(page, "advice")).toMatch(/^<li>node\[0\] runs (89|90)(\.\d)?% of all events/);
  expect(part(page, "busiest").match(/<td>(.*?)</)[1]).toBe("node[0]");
  expect(stats.rolledBack).toBeGreaterThan(0);
  expect(part(page, "culprits")).toMatch(/<td>node\[\d+\]/);
  const series = JSON.parse(/\(uPlot, (\{.*\})\);/.exec(page)[1]);
  expect([series.gvt[0], series.gvt.at(-1), series.seconds.at(-1)]).toEqual([0, 500, stats.seconds]);
  expect(page).not.toMatch(/<[a-z]+ [^<>]*(src|href)="?(?!data:|")/);
});

test("a name from the model stays text", async () => {
  const { json, read } = workspace();
  await json("run faults --export markup --until 9 --report page.html");
  expect(read("page.html")).toContain("<td>&lt;/script&gt;&lt;img src=x&gt;[0]</td>");
  expect(read("page.html")).not.toContain("<img");
});
