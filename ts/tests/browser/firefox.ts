// Playwright drives only its own build of Firefox, so this uses Puppeteer.
import { type Browser, launch } from "puppeteer-core";
import { afterAll, beforeAll } from "vitest";
import { describeWithTool } from "../tools.ts";

/** Keeps Firefox from calling home: it resolves no name, and the tests' sites have none. */
const extraPrefsFirefox = { "network.dns.disabled": true, "network.trr.mode": 5, "network.proxy.type": 0 };

/** A suite with one headless Firefox, which `browser()` gives inside its tests and hooks. */
export function describeInFirefox(title: string, suite: (browser: () => Browser) => void): void {
  describeWithTool(title, ["firefox-esr", "firefox"], (executablePath) => {
    let browser: Browser;
    beforeAll(
      async () => void (browser = await launch({ browser: "firefox", timeout: 0, executablePath, extraPrefsFirefox })),
    );
    afterAll(() => browser?.close());
    suite(() => browser);
  });
}
