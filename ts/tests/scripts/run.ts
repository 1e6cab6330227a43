import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

/** Runs a script of this folder in a process with a small heap, and returns the JSON that it prints. It must exit with 0. */
export async function runScript(name: string, ...args: string[]) {
  const path = fileURLToPath(new URL(name, import.meta.url));
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ["--expose-gc", "--max-old-space-size=128", path, ...args],
    { timeout: 110_000 },
  );
  return JSON.parse(stdout);
}
