import { fileURLToPath } from "node:url";
import { CommanderError } from "commander";
import { type ErrorCode, TidewarpError } from "../model/errors.ts";

export const ExitCode = { failed: 1, badInput: 2 };

const inputCodes: ErrorCode[] = ["InvalidOption", "BadCheckpoint"];

/** Refuses a flag, or a file that one names. */
export function refuse(message: string): never {
  throw new TidewarpError("InvalidOption", message);
}

/** Tells the user something on standard error, so that standard output holds only the result. */
export function notify(message: string): void {
  process.stderr.write(`tidewarp: ${message}\n`);
}

/** Prints why a command failed, and returns the exit code. */
export function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : ExitCode.badInput;
  if (!(error instanceof TidewarpError)) {
    notify(error instanceof Error ? ("syscall" in error ? error.message : error.stack!) : String(error));
    return ExitCode.failed;
  }
  if (inputCodes.includes(error.code)) {
    notify(error.message);
    return ExitCode.badInput;
  }
  notify([`${error.code}: ${error.message}`, ...usersFrames(error.cause ?? error)].join("\n"));
  return ExitCode.failed;
}

/** The lines of a stack that lie outside Node and this package. */
function usersFrames(thrown: unknown): string[] {
  const own = new URL("..", import.meta.url);
  // A stack has URLs, but paths once a CommonJS model has loaded this package through tsx.
  const foreign = [own.href, fileURLToPath(own), "node:", "node_modules"];
  const lines = thrown instanceof Error ? (thrown.stack?.split("\n") ?? []) : [];
  return lines.filter((line) => /^\s+at .*[\\/]/.test(line) && !foreign.some((part) => line.includes(part)));
}
