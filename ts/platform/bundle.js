// Makes build/browser: the package as modules that a page or a worker loads by URL, with no bundler or import map.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const outdir = "build/browser";
const compiled = (path) => `./build/dist/ts/${path}.js`;

rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: {
    tidewarp: compiled("index"),
    blocks: compiled("blocks/index"),
    phold: compiled("phold/index"),
    statechart: compiled("statechart/index"),
    testing: compiled("testing/index"),
    thread: compiled("platform/browser-thread"),
  },
  alias: { "#platform": compiled("platform/unbundled") },
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
  banner: { js: "/*! Tidewarp. See licenses.txt. */" },
});

const dependencies = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(?:@.+?\/)?.+?\//.exec(path) ?? [],
);
writeFileSync(`${outdir}/licenses.txt`, ["./", ...new Set(dependencies)].map(noticeOf).join("\n\n"));

function noticeOf(folder) {
  const read = (name) => readFileSync(folder + name, "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const text = file ? read(file) : (/^Copyright .*/ms.exec(read("README.md"))?.[0] ?? "");
  return `== ${name} ${version} (${license}) ==\n\n${text}`;
}
