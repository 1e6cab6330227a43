#!/usr/bin/env node
import { program } from "./program.ts";
import { reportFailure } from "./failure.ts";

await program.parseAsync().catch((error: unknown) => (process.exitCode = reportFailure(error)));
