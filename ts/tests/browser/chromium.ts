import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll } from "vitest";
import { describeWithTool } from "../tools.ts";

/** A suite with one headless Chromium, which `browser()` gives inside its tests and hooks. */
export function describeInChromium(title: string, suite: (browser: () => Browser) => void): void {
  describeWithTool(title, ["chromium", "chromium-browser", "google-chrome"], (executablePath) => {
    let browser: Browser;
    beforeAll(async () => void (browser = await chromium.launch({ executablePath })));
    afterAll(() => browser?.close());
    suite(() => browser);
  });
}
