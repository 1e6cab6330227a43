import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, createServer } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { describeInChromium } from "./chromium.ts";
import { isolationHeaders, serveFolder } from "./site.ts";

const root = fileURLToPath(new URL("../../../examples/playground", import.meta.url));

describeInChromium("the playground", (browser) => {
  const scratch = mkdtempSync(join(tmpdir(), "tidewarp-playground-"));
  const outDir = join(scratch, "site");
  let isolated, plain;
  beforeAll(async () => {
    await build({ root, logLevel: "error", build: { outDir } });
    [isolated, plain] = await Promise.all([isolationHeaders, {}].map((headers) => serveFolder(outDir, headers)));
  });
  afterAll(async () => {
    await Promise.all([isolated?.close(), plain?.close()]);
    rmSync(scratch, { recursive: true });
  });

  /** Opens one section of the page. Nothing plays by itself, and an error in the page fails the test. */
  async function open(url, id, width = 1280) {
    const page = await browser().newPage({ viewport: { width, height: 900 }, reducedMotion: "reduce" });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    onTestFinished(() => page.close().then(() => expect(errors).toEqual([])));
    page.setDefaultTimeout(100_000);
    await page.goto(url);
    await page.waitForSelector(".map");
    const section = page.locator(id);
    return {
      page,
      section,
      press: (name) => section.getByRole("button", { name, exact: true }).click(),
      figures: async (name) => (await section.locator(`[data-figure="${name}"]`).allInnerTexts()).map(parseFloat),
    };
  }

  async function race({ section, press }) {
    await press("Short");
    await press("Start");
    await section.getByRole("button", { name: "Start" }).waitFor();
    expect(await section.getByRole("status").innerText()).toMatch(/^The digests are equal/);
    const digests = await section.locator(".digest").allInnerTexts();
    expect(new Set(digests).size).toBe(1);
    expect(digests[0]).toMatch(/^digest [0-9a-f]{8}$/);
    return section.locator(".name").allInnerTexts();
  }

  test("Watch: a straggler undoes events, its anti-messages annihilate, and the run ends right", async () => {
    const { section, press, figures } = await open(plain.url, "#watch");
    const [before] = await figures("Rolled back");
    await press("Drop straggler");
    await press("Step");
    expect((await figures("Rolled back"))[0]).toBeGreaterThan(before);
    expect(await section.locator(".caption").innerText()).toMatch(/A straggler .* undone/);
    expect(await section.locator("svg .anti").count()).toBeGreaterThan(0);
    await section.locator("svg").click({ position: { x: 36, y: 60 } });
    expect(await section.locator(".caption").innerText()).toMatch(/behind GVT/);
    await section.locator("svg").click({ position: { x: 900, y: 60 } });
    expect(await section.locator(".caption").innerText()).toMatch(/lands on A/);

    const finish = async () => {
      const step = await section.getByRole("button", { name: "Step" }).elementHandle();
      await step.evaluate((button) => {
        for (let moves = 0; moves < 1000 && !button.disabled; moves++) button.click();
      });
      await section.getByText("Every state equals").waitFor();
      const names = ["Committed", "Anti-messages", "Annihilated", "Lazy matches"];
      return (await Promise.all(names.map(figures))).flat();
    };
    const [committed, antiMessages, annihilated, matches] = await finish();
    expect([annihilated, matches]).toEqual([antiMessages, 0]);
    expect(await section.locator("svg .event.committed").count()).toBe(committed);
    await press("Lazy");
    const lazy = await finish();
    expect(lazy[0]).toBe(committed);
    expect(lazy[1]).toBeLessThan(antiMessages);
    expect(lazy[3]).toBeGreaterThan(0);
  });

  test("Race: threads give the plain loop's digest", async () => {
    const opened = await open(isolated.url, "#race");
    await opened.section.getByLabel("Threads").fill("2");
    await opened.section.getByLabel("Processes").fill("10");
    expect(await race(opened)).toEqual(["Plain loop", "Tidewarp, 1 thread", "Tidewarp, 2 threads"]);
    expect(await opened.section.locator(".notice").count()).toBe(0);
  });

  test("Race: without the headers it runs on one thread, says why, and fits a phone", async () => {
    const opened = await open(plain.url, "#race", 360);
    expect(await race(opened)).toEqual(["Plain loop", "Tidewarp, 1 thread"]);
    expect(await opened.section.locator(".notice").innerText()).toMatch(/Opener-Policy.*Embedder-Policy/s);
    expect(await opened.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  test("A real model: a fork starts equal, and a closure adds delay to it alone", async () => {
    const { page, section, press, figures } = await open(plain.url, "#flights");
    expect(await section.locator(".plane").count()).toBeGreaterThan(20);
    await section.getByLabel("Airport", { exact: true }).selectOption("Hub 2");
    await press("Close for 4 hours");
    await section.getByText("Hub 2: closed").waitFor();
    expect(await figures("Added by you")).toEqual([0]);
    await press("6×");
    await press("Play");
    await page.waitForFunction(() => parseFloat(document.querySelector('[data-figure="Added by you"]').innerText) > 20);
    await press("Pause");
    await section.getByRole("button", { name: "Play" }).waitFor();
    const [usual, forked] = await figures("Delay");
    expect(forked).toBeGreaterThan(usual + 19);
    await press("Discard fork");
    await section.locator(".invitation").waitFor();
    expect(await figures("Delay")).toEqual([usual]);
  });

  test("the development server sends the headers, and its threads run", async () => {
    const options = { cacheDir: join(scratch, "cache"), server: { host: "127.0.0.1", port: 0, watch: null } };
    const server = await (await createServer({ root, logLevel: "error", ...options })).listen();
    onTestFinished(() => server.close());
    expect(await race(await open(server.resolvedUrls.local[0], "#race"))).toHaveLength(3);
  });
});
