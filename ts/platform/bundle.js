// Bundles the compiled package twice. build/browser is what a page or a worker loads by URL, with no bundler or import
// map. build/node is what Node loads: every thread loads the package anew, and each file takes it over a millisecond.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "rolldown";

const compiled = (path) => resolve(`build/dist/ts/${path}.js`);
const entries = { tidewarp: "index" };
for (const name of ["blocks", "phold", "statechart", "testing"]) entries[name] = `${name}/index`;

await bundle(
  "build/browser",
  { thread: "platform/browser-thread" },
  { platform: "browser", resolve: { alias: { "#platform": compiled("platform/unbundled") } } },
  { minify: true },
);
await bundle(
  "build/node",
  {
    cluster: "cluster/index",
    bin: "cli/bin",
    "node-thread": "platform/node-thread",
    "exchange-thread": "cluster/exchange-thread",
  },
  // Of other packages it holds only those of the main entry, which every thread loads.
  { platform: "node", external: /^(?!@assemblyscript\/loader|crc-32|devalue|seedrandom)[@a-z][\w-]*($|[/:])/ },
  // By the name of this file node.ts knows that no other bundler has moved it.
  {
    chunkFileNames: "[name].js",
    codeSplitting: { groups: [{ name: "tidewarp-engine", test: /(engine|replicate)[\\/]/ }] },
  },
);

async function bundle(dir, ownEntries, options, outputOptions) {
  const { output } = await build({
    ...options,
    input: Object.fromEntries(
      Object.entries({ ...entries, ...ownEntries }).map(([name, path]) => [name, compiled(path)]),
    ),
    transform: { target: "es2024" },
    output: { ...outputOptions, dir, cleanDir: true, postBanner: "/*! Tidewarp. See licenses.txt. */" },
  });
  const dependencies = output
    .flatMap(({ moduleIds }) => moduleIds)
    .flatMap((path) => /^.*node_modules[\\/](?:@.+?[\\/])?.+?[\\/]/.exec(path) ?? []);
  writeFileSync(`${dir}/licenses.txt`, ["./", ...new Set(dependencies)].map(noticeOf).join("\n\n"));
}

function noticeOf(folder) {
  const read = (name) => readFileSync(folder + name, "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const text = file ? read(file) : (/^Copyright .*/ms.exec(read("README.md"))?.[0] ?? "");
  return `== ${name} ${version} (${license}) ==\n\n${text}`;
}
