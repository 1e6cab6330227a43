import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

test("the story is told as stored, with three events undone, one anti-message and both endings", () => {
  const story = execFileSync(process.execPath, ["main.ts"], {
    cwd: import.meta.dirname,
    encoding: "utf8",
  });
  expect(story).toBe(readFileSync(new URL("expected.txt", import.meta.url), "utf8"));
  const counts = story
    .split("\n\n")
    .map((ending) =>
      [/counter undoes/g, /sends the anti/g, /auditor undoes/g].map((what) => ending.match(what)?.length),
    );
  expect(counts).toEqual([
    [3, 1, undefined],
    [3, 1, 1],
  ]);
});
