import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { typeErrors } from "./compile.ts";

test("right code compiles with inferred types, and wrong code does not", () => {
  expect(typeErrors([fileURLToPath(new URL("types.check.ts", import.meta.url))])).toEqual([]);
});
