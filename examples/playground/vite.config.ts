import { defineConfig } from "vite";

const isolation = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

// `npm run playground -- --mode unisolated` shows the page as a host without the two headers serves it.
export default defineConfig(({ mode }) => ({
  base: "./",
  server: { headers: mode === "unisolated" ? {} : isolation },
  worker: { format: "es" },
  build: { outDir: "../../build/playground", emptyOutDir: true },
}));
