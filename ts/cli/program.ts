import { createRequire } from "node:module";
import { Command } from "commander";
import { addCheck } from "./check.ts";
import { addJoin } from "./join.ts";
import { addPhold } from "./phold.ts";
import { addReplicate } from "./replicate.ts";
import { addRun } from "./run.ts";

const { version } = createRequire(import.meta.url)("tidewarp/package.json") as { version: string };

export const program = new Command("tidewarp")
  .description("Parallel discrete-event simulation")
  .version(version)
  .exitOverride();

addRun(program);
addReplicate(program);
addCheck(program);
addPhold(program);
addJoin(program);
