import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{ts,bench,examples}/**/*.test.ts"],
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests that import "tidewarp" get the built package, loaded by Node as users load it.
    server: { deps: { external: [/\/build\//] } },
  },
});
