import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

const root = fileURLToPath(new URL("..", import.meta.url));

/** Compiles the kernel as `asconfig.json` says and returns its binary. `edit(source, path)` may rewrite each file. */
export async function compileKernel(edit = (source) => source, flags = []) {
  let binary;
  const { error, stderr } = await asc.main(["--baseDir", root, "--config", "asconfig.json", ...flags], {
    readFile(name, baseDir) {
      const path = resolve(baseDir, name);
      let source;
      try {
        source = readFileSync(path, "utf8");
      } catch {
        return null;
      }
      // TypeScript's tools cannot parse a decorator on a function, so the sources write this one as a comment.
      return edit(source, path).replaceAll("/* @inline */", "@inline");
    },
    writeFile(name, contents) {
      if (name.endsWith(".wasm")) binary = contents;
    },
  });
  if (error) throw new Error(`${stderr.toString()}${error.message}`);
  return binary;
}
