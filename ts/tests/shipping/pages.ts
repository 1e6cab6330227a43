import type { Browser, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { serveFolder } from "../browser/site.ts";

/** Opens a page of ./app for the rest of the test, which fails on any uncaught error there. */
export async function openPage(browser: Browser, url: string): Promise<Page> {
  const page = await browser.newPage();
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Serves a folder for the rest of the test. Resolves to its URL. */
export async function serveForTest(folder: string, headers: Record<string, string>): Promise<string> {
  const site = await serveFolder(folder, headers);
  onTestFinished(site.close);
  return site.url;
}
