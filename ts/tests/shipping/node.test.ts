import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { publint } from "publint";
import { Rand } from "tidewarp";
import { describe, expect, test } from "vitest";
import { draws } from "./app/draws.js";
import { digest, root, usePackedProject } from "./project.ts";

const project = usePackedProject();
const tool = (name) => join(root, "node_modules", ".bin", name);

test("the pinned digest covers every distribution", () => {
  const stream = Rand.of({ rand0: 1, rand1: 2, rand2: 3, rand3: 4 });
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(Object.getPrototypeOf(stream)));
  expect(Object.keys(draws)).toEqual(expect.arrayContaining(methods.filter((name) => name !== "constructor")));
});

test.each([1, 2])("a script gives the pinned digest with workers: %i", async (workers) => {
  expect(await project.node("script.js", JSON.stringify({ workers }))).toEqual({ digest, workers });
});

describe("a TypeScript model that imports a helper runs on threads", () => {
  const expected = { workers: 2, laps: [3, 3, 2, 2] };

  test("under tsx", async () => {
    expect(await project.node("node_modules/.bin/tsx", "typed/main.ts")).toEqual(expected);
  });

  test("under vitest", async () => {
    const flags = ["--globals", "--reporter=json", "--outputFile=report.json"];
    await project.run(process.execPath, [tool("vitest"), "run", ...flags, "typed"]);
    const outcome = JSON.parse(readFileSync(project.path("report.json"), "utf8"));
    expect(outcome).toMatchObject({ success: true, numPassedTests: 1 });
  });

  test("under Node's type stripping", async () => {
    expect(await project.node("typed/main.ts")).toEqual(expected);
  });
});

test("importing does no work", async () => {
  expect(await project.node("watched-import.js")).toEqual({
    onImport: [],
    onRun: ["compile", "Memory", "Instance", "worker"],
  });
});

test("a script that closes nothing exits with 0", async () => {
  expect(await project.node("unclosed.js")).toEqual({ workers: 2 });
});

test("where a memory maximum over 256 MB is refused, small models run and results stay valid", async () => {
  const outcome = await project.node("small-memory.js");
  expect(outcome).toEqual({ refused: true, digests: [digest, digest], tooLarge: "MemoryLimitExceeded", kept: true });
});

describe("the tarball", () => {
  test("passes publint", async () => {
    const { messages } = await publint({
      pkgDir: project.path("node_modules/tidewarp"),
      pack: false,
      level: "warning",
    });
    expect(messages).toEqual([]);
  });

  test("passes are-the-types-wrong", async () => {
    const tarball = readdirSync(project.path("packed")).find((name) => name.endsWith(".tgz"));
    const args = [tool("attw"), `packed/${tarball}`, "--profile", "esm-only", "--no-definitely-typed"];
    expect(await project.run(process.execPath, args)).toContain("tidewarp/testing");
  });

  test("has types that a strict project for browsers compiles, with no types of Node's", async () => {
    const flags = "--noEmit --strict --allowImportingTsExtensions --module preserve --target es2022".split(" ");
    expect(existsSync(project.path("node_modules/@types/node"))).toBe(false);
    project.write("entries.ts", ["blocks", "phold", "testing"].map((name) => `import "tidewarp/${name}";`).join("\n"));
    expect(await project.run(process.execPath, [tool("tsc"), ...flags, "typed/main.ts", "entries.ts"])).toBe("");
  });

  test("has a command that runs a TypeScript model", async () => {
    const args = ["run", "typed/model.ts", "--until", "10", "--workers", "2", "--json"];
    expect(await project.node("node_modules/.bin/tidewarp", ...args)).toMatchObject({
      stats: { committed: 10, workers: 2 },
    });
  });
});
