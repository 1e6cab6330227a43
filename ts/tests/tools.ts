import { describe, test } from "vitest";
import which from "which";

/**
 * A suite that needs a program, found on PATH under any of `names`. Without it the suite is skipped with a message,
 * or fails if CI_REQUIRE_TOOLS is 1.
 */
export function describeWithTool(title: string, names: string[], suite: (path: string) => void): void {
  const path = names.map((name) => which.sync(name, { nothrow: true })).find((found) => found !== null);
  if (path !== undefined) return void describe(title, () => suite(path));
  const missing = `${names.join(" or ")} is not on PATH`;
  test(title, ({ skip }) => {
    if (process.env.CI_REQUIRE_TOOLS === "1") throw new Error(`${missing}, and CI_REQUIRE_TOOLS is set`);
    process.stderr.write(`Skipped "${title}": ${missing}\n`);
    skip(missing);
  });
}
