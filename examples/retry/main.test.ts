import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

test("the program shows one client giving up, and that jitter gets the whole fleet through", () => {
  const printed = execFileSync(process.execPath, ["main.ts"], {
    cwd: import.meta.dirname,
    encoding: "utf8",
  });
  expect(printed).toMatch(/one client ends in GaveUp[^]*in step +│ 600 +│ 1400 [^]*with jitter +│ 2000 +│ 0 /);
});
