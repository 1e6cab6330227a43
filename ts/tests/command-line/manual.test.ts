import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { workspace } from "./harness.ts";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const page = readFileSync(`${root}/docs/command-line.md`, "utf8");
const blocks = (language) =>
  [...page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)\n\`\`\`$`, "gms"))].map(([, text]) => text);

test("the manual's commands run in a fresh project, which is CommonJS unless it says otherwise", async () => {
  const { tidewarp, write, makeProject } = workspace();
  makeProject();
  write("bank.ts", blocks("ts")[0]);
  write("rush.csv", blocks("csv")[0]);
  expect(blocks("sh").length).toBeGreaterThan(5);
  for (const line of blocks("sh"))
    expect(await tidewarp(line.replace("tidewarp ", "")), line).toMatchObject({ code: 0 });
});
