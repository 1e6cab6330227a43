// The platform of build/browser, the files that a page loads with no bundler. There a model's url is its own.
import type { TidewarpError } from "../model/errors.ts";
import { startThread as startSpawned, type Thread } from "./browser.ts";

export * from "./browser.ts";

let entry: string | undefined;

export function whyNoImports(): string | undefined {
  return undefined;
}

export function startThread(
  spawn: (() => unknown) | undefined,
  onMessage: (message: unknown) => void,
  onFailure: (error: TidewarpError) => void,
): Thread {
  return startSpawned(spawn ?? (() => new Worker((entry ??= findEntry()), { type: "module" })), onMessage, onFailure);
}

/** A worker's entry must have the page's origin, but may import from another, such as a CDN. */
function findEntry(): string {
  const { href, origin } = new URL("./thread.js", import.meta.url);
  if (origin === globalThis.origin) return href;
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(href)};`], { type: "text/javascript" }));
}
