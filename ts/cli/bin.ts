#!/usr/bin/env node
import { reportFailure } from "./failure.ts";
import { program } from "./program.ts";

// A reader such as `head` may leave early. `console` forgives that only while no thread's output is piped here.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.exitCode = reportFailure(error);
});

await program.parseAsync().catch((error: unknown) => (process.exitCode = reportFailure(error)));
