let registered = false;

/** Imports a user's module in Node. TypeScript goes through tsx, which resolves imports as bundlers and test runners do. */
export async function importModule(url: string): Promise<Record<string, unknown>> {
  if (!registered && /\.[cm]?tsx?$/.test(new URL(url).pathname)) {
    // Both are loaded first, since every import is slower once one has registered.
    for (const loader of await Promise.all([import("tsx/esm/api"), import("tsx/cjs/api")])) loader.register();
    registered = true;
  }
  const namespace = await import(url);
  // In a package that is not of "type": "module", TypeScript becomes CommonJS, whose exports arrive as the default.
  return namespace.default?.__esModule === true ? namespace.default : namespace;
}
