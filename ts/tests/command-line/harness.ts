import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const bin = here(`../../../${JSON.parse(readFileSync(here("../../../package.json"), "utf8")).bin.tidewarp}`);

export const models = {
  shop: here("shop.js"),
  faults: here("faults.js"),
  typed: here("typed.ts"),
  cases: here("../models/engine-cases.js"),
};

/** A folder of its own for one test, in which it runs the built command. */
export function workspace() {
  const folder = mkdtempSync(join(tmpdir(), "tidewarp-"));
  const children = [];
  onTestFinished(() => {
    for (const child of children) child.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  });
  const path = (name) => join(folder, name);

  /** `line` is split at spaces; the name of one of `models` stands for its path. */
  function begin(line, ...rest) {
    const words = line.split(" ").map((word) => models[word] ?? word);
    const child = spawn(process.execPath, [bin, ...words, ...rest], { cwd: folder });
    children.push(child);
    const text = { stdout: "", stderr: "" };
    for (const name in text) child[name].setEncoding("utf8").on("data", (chunk) => (text[name] += chunk));
    const ended = new Promise((resolve) => child.on("close", (code, signal) => resolve({ code, signal, ...text })));
    return { child, ended };
  }

  const tidewarp = (line, ...rest) => begin(line, ...rest).ended;

  async function json(line, ...rest) {
    const { code, stdout, stderr } = await tidewarp(`${line} --json`, ...rest);
    if (code !== 0) throw new Error(`Exit code ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Makes the folder a fresh project, which is CommonJS, with the package linked into it. */
  function makeProject() {
    mkdirSync(path("node_modules"));
    symlinkSync(here("../../.."), path("node_modules/tidewarp"), "junction");
    writeFileSync(path("package.json"), "{}");
  }

  const read = (name) => readFileSync(path(name), "utf8");
  return {
    path,
    begin,
    tidewarp,
    json,
    makeProject,
    read,
    write: (name, content) => writeFileSync(path(name), content),
  };
}

/** Waits until `holds`, or until the child has ended. */
export async function waitFor(child, holds) {
  while (child.exitCode === null && !holds()) await setTimeout(1);
}
