// The package's files for pages with no bundler, and the browser platform that bundled applications share with them.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeInChromium } from "../browser/chromium.ts";
import { describeInFirefox } from "../browser/firefox.ts";
import { isolationHeaders } from "../browser/site.ts";
import { openPage, serveForTest } from "./pages.ts";
import { digest, usePackedProject } from "./project.ts";

const project = usePackedProject();
const library = "node_modules/tidewarp/build/browser";
const bothHeaders = expect.stringMatching(
  /Cross-Origin-Opener-Policy: same-origin and Cross-Origin-Embedder-Policy: require-corp/,
);
const policy = (sources) => ({ ...isolationHeaders, "Content-Security-Policy": `script-src ${sources}` });
const failure = (code, message) => ({ name: "TidewarpError", code, message: expect.stringMatching(message) });
const spawning = (script) => `report({ workers: 2, spawn: () => new Worker("${script}", { type: "module" }) })`;

let copies = 0;

/** Opens a copy of the application whose modules import the package as `entry`. */
async function openPlain(browser, headers, entry = `/${library}/tidewarp.js`, head = "") {
  const folder = `plain-${copies++}`;
  cpSync(new URL("app", import.meta.url), project.path(folder), { recursive: true });
  for (const name of readdirSync(project.path(folder)).filter((name) => /\.(js|html)$/.test(name))) {
    const text = readFileSync(project.path(name), "utf8");
    project.write(
      `${folder}/${name}`,
      text.replace('from "tidewarp"', `from "${entry}"`).replace("<script", `${head}$&`),
    );
  }
  return openPage(browser, `${await serveForTest(project.folder, headers)}${folder}/`);
}

function inEveryBrowser(browser) {
  test("gives Node's digest on one thread, and on threads through url and through spawn", async () => {
    const page = await openPlain(browser(), isolationHeaders);
    expect(await page.evaluate("report({ workers: 1 })")).toEqual({ digest, workers: 1 });
    expect(await page.evaluate("report({ workers: 2 })")).toEqual({ digest, workers: 2 });
    expect(await page.evaluate(spawning("late-worker.js"))).toEqual({ digest, workers: 2 });
  });

  test("without isolation runs on one thread and says why, and refuses workers: 2", async () => {
    const page = await openPlain(browser(), {});
    expect(await page.evaluate("report()")).toEqual({ digest, workers: 1, why: bothHeaders });
    expect(await page.evaluate("report({ workers: 2 })")).toMatchObject({
      code: "InvalidOption",
      message: bothHeaders,
    });
  });

  test("replicates on threads, which needs no isolation", async () => {
    const page = await openPlain(browser(), {});
    expect(await page.evaluate("replicatesAlike({ workers: 2 })")).toBe(true);
    expect(await page.evaluate("replicatesAlike({ workers: 2, spawn })")).toBe(true);
  });

  test("with an import map gives the result, and tells why threads cannot import the model", async () => {
    const map = `<script type="importmap">{ "imports": { "tidewarp": "/${library}/tidewarp.js" } }</script>`;
    const page = await openPlain(browser(), isolationHeaders, "tidewarp", map);
    expect(await page.evaluate("report()")).toMatchObject({ digest, workers: 1 });
    expect(await page.evaluate("report({ workers: 2 })")).toEqual(failure("WorkerFailed", /Import maps do not reach/));
  });

  test("draws frames and fires timers during a run, which sets no timer itself", async () => {
    const page = await openPlain(browser(), isolationHeaders);
    for (const workers of [1, 2]) {
      const outcome = await page.evaluate(`import("./cases.js").then((cases) => cases.pauseFromPage(${workers}))`);
      expect(outcome).toEqual({ reason: "paused", workers, timersSet: 0 });
    }
  });
}

describeInFirefox("a page in Firefox", inEveryBrowser);

describeInChromium("a page in Chromium", (browser) => {
  inEveryBrowser(browser);

  test("runs under a content security policy that forbids eval", async () => {
    const page = await openPlain(browser(), policy("'self' 'wasm-unsafe-eval'"));
    await page.evaluate(
      'addEventListener("securitypolicyviolation", (event) => (globalThis.blocked = event.blockedURI))',
    );
    expect(await page.evaluate("report({ workers: 1 })")).toEqual({ digest, workers: 1 });
    expect(await page.evaluate("report({ workers: 2 })")).toEqual({ digest, workers: 2 });
    expect(await page.evaluate("globalThis.blocked")).toBe("eval");
  });

  test("is told what to allow if its policy forbids WebAssembly", async () => {
    const page = await openPlain(browser(), policy("'self'"));
    expect(await page.evaluate("report()")).toEqual(failure("WorkerFailed", /'wasm-unsafe-eval'/));
  });

  test("runs on threads with the package on another origin", async () => {
    const host = await serveForTest(project.path(library), { "Access-Control-Allow-Origin": "*" });
    const page = await openPlain(browser(), isolationHeaders, `${host}tidewarp.js`);
    expect(await page.evaluate("report({ workers: 2 })")).toEqual({ digest, workers: 2 });
  });

  test("hears of a worker that is missing or throws, aborts one that is stuck, and then runs again", async () => {
    project.write("throwing.js", 'throw new Error("no luck");');
    const page = await openPlain(browser(), isolationHeaders);
    expect(await page.evaluate(spawning("missing.js"))).toEqual(failure("WorkerFailed", /did not load/));
    expect(await page.evaluate(spawning("/throwing.js"))).toEqual(failure("WorkerFailed", /no luck/));
    expect(await page.evaluate('import("./cases.js").then((cases) => cases.abortEndlessHandler())')).toBe("Aborted");
    expect(await page.evaluate("report({ workers: 2 })")).toEqual({ digest, workers: 2 });
    await expect.poll(() => page.workers(), { timeout: 60_000 }).toEqual([]);
  });

  test("lets a thread finish what a commit callback began", async () => {
    const page = await openPlain(browser(), isolationHeaders);
    const written = await page.evaluate('import("./cases.js").then((cases) => cases.finishLateWrites())');
    expect(written).toEqual(["written 0", "written 1"]);
  });
});
