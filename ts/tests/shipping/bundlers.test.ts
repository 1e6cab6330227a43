import { cpSync } from "node:fs";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { expect, onTestFinished, test } from "vitest";
import webpack from "webpack";
import { describeInChromium } from "../browser/chromium.ts";
import { isolationHeaders } from "../browser/site.ts";
import { openPage, serveForTest } from "./pages.ts";
import { digest, usePackedProject } from "./project.ts";

const project = usePackedProject();
const needsSpawn = { digest, workers: 1, why: expect.stringMatching(/bundler.*spawn/) };

/** Vite's logger, for a build that must have nothing to warn of, such as a module of Node's. */
function strictLogger() {
  const complaints = [];
  onTestFinished(() => expect(complaints).toEqual([]));
  const complain = (message) => void complaints.push(message);
  return { ...vite.createLogger("silent"), warn: complain, warnOnce: complain, error: complain };
}

function serveBuilt(name) {
  cpSync(project.path("index.html"), project.path(`${name}/index.html`), { force: false });
  return serveForTest(project.path(name), isolationHeaders);
}

/** Each builds the application with no setting but its files and headers, and resolves to its URL. */
const bundlers = {
  async "Vite's development server"() {
    const server = await vite.createServer({
      root: project.folder,
      customLogger: strictLogger(),
      server: { host: "127.0.0.1", port: 0, headers: isolationHeaders },
    });
    onTestFinished(() => server.close());
    return (await server.listen()).resolvedUrls.local[0];
  },
  async "Vite's build"() {
    await vite.build({ root: project.folder, customLogger: strictLogger(), logLevel: "warn" });
    return serveBuilt("dist");
  },
  async esbuild() {
    const files = { absWorkingDir: project.folder, entryPoints: ["page.js", "worker.js"], outdir: "esbuild" };
    expect((await esbuild.build({ ...files, bundle: true, format: "esm" })).warnings).toEqual([]);
    return serveBuilt("esbuild");
  },
  async webpack() {
    const output = { path: project.path("webpack"), filename: "page.js", chunkFilename: "[id].js", publicPath: "/" };
    const stats = await promisify(webpack)({ mode: "production", context: project.folder, entry: "./page.js", output });
    expect([...stats.compilation.errors, ...stats.compilation.warnings].map(String)).toEqual([]);
    return serveBuilt("webpack");
  },
};

describeInChromium("an application in Chromium", (browser) => {
  test.each(Object.keys(bundlers))("runs from %s, on threads if it has spawn", async (name) => {
    const page = await openPage(browser(), await bundlers[name]());
    const workers = [];
    page.on("worker", (worker) => workers.push(worker));
    expect(await page.evaluate("report()")).toEqual(needsSpawn);
    expect(await page.evaluate("report({ workers: 2 })")).toEqual(needsSpawn);
    expect(await page.evaluate("replicatesAlike({ workers: 2 })")).toBe(true);
    expect(workers).toEqual([]);
    expect(await page.evaluate("report({ workers: 2, spawn })")).toEqual({ digest, workers: 2 });
  });
});

test.each([
  ["esm", ".mjs"],
  ["cjs", ".cjs"],
])("a script bundled for Node as %s runs, on threads if it has spawn", async (format, extension) => {
  const files = { absWorkingDir: project.folder, entryPoints: ["script.js", "worker.js"], outdir: "node" };
  const outExtension = { ".js": extension };
  await esbuild.build({ ...files, outExtension, bundle: true, platform: "node", format, logLevel: "error" });
  const script = [`node/script${extension}`, '{"workers":2}'];
  expect(await project.node(...script)).toEqual(needsSpawn);
  expect(await project.node(...script, `./node/worker${extension}`)).toEqual({ digest, workers: 2 });
});

async function bundleForBrowsers(contents) {
  const stdin = { contents, resolveDir: project.folder };
  const { outputFiles } = await esbuild.build({ stdin, bundle: true, minify: true, format: "esm", write: false });
  return outputFiles[0].text;
}

// The version and the first section id of a WebAssembly module, as they are embedded.
const kernelSignature = "deeed";

test("the main entry is under 60 KB gzipped with its kernel", async () => {
  const code = await bundleForBrowsers('export * from "tidewarp";');
  expect(code).toContain(kernelSignature);
  expect(gzipSync(code).length).toBeLessThan(60_000);
});

test("a model and its Simulator bundle without the kernel or any worker code", async () => {
  const code = await bundleForBrowsers('export { Simulator } from "tidewarp/testing"; export * from "./model.js";');
  expect(code).toContain("CascadeLimitExceeded");
  expect(code.match(new RegExp(`${kernelSignature}|WebAssembly\\.|postMessage|new Worker`, "g"))).toBeNull();
});
