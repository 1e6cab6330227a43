import { cpSync } from "node:fs";
import { relative } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { digest, root, useProject } from "./project.ts";

const project = useProject();

test("installed from a git URL, the package builds itself and runs a model on threads", async () => {
  const generated = /(^|[\\/])(node_modules|\.git)$|^build[\\/](?!\.gitignore)/;
  cpSync(root, project.path("source"), { recursive: true, filter: (path) => !generated.test(relative(root, path)) });
  const settings = ["user.name=Test", "user.email=test@example.invalid", "commit.gpgsign=false"];
  for (const command of [["init"], ["add", "."], ["commit", "--message", "Source"]])
    await project.run("git", [...settings.flatMap((setting) => ["-c", setting]), ...command], "source");

  await project.install(`git+${pathToFileURL(project.path("source"))}`);
  expect(await project.node("script.js", '{"workers":2}')).toEqual({ digest, workers: 2 });
}, 600_000);
