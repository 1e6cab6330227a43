import bytes from "bytes";
import { type Command, InvalidArgumentError, Option } from "commander";
import ms from "ms";
import type { StartOptions } from "../engine/options.ts";

/** The flags that go to the engine under their own names. */
export type EngineFlags = Pick<StartOptions, "workers" | "cancellation" | "window" | "memoryLimit">;

export interface ParamFlags {
  param?: string[];
  params?: string;
}

/** The flags of the commands that run a model's file. */
export interface ModelFlags extends EngineFlags, ParamFlags {
  export?: string;
  until?: number;
  json?: boolean;
}

/** Adds a command that runs a model's file, with `ModelFlags`. */
export function modelCommand(program: Command, name: string, description: string): Command {
  const command = withModelFile(program.command(name))
    .description(description)
    .option("--until <time>", "run the events before this virtual time (default: until none is left)", aNumber);
  return withCommonFlags(command);
}

export function withModelFile(command: Command): Command {
  return command
    .argument("<model>", "a .ts or .js file that exports the model")
    .option("--export <name>", "which export is the model, if there are several");
}

/** Adds the flags of every command but `join`. */
export function withCommonFlags(command: Command): Command {
  return command
    .option("--param <name=value>", "set a parameter; may be repeated", collect)
    .option("--params <file>", "set parameters from a JSON file")
    .option("--workers <count>", 'how many threads, or "auto"', (text) => (text === "auto" ? text : aNumber(text)))
    .option("--memory-limit <size>", "such as 512MB (default: 2GB)", aSize)
    .option("--json", "print the result as JSON");
}

/** Adds the flags that tune one simulation on several threads. */
export function withTuningFlags(command: Command): Command {
  return command
    .addOption(new Option("--cancellation <way>", "when to send anti-messages").choices(["aggressive", "lazy"]))
    .option("--window <time>", "how far a thread may run ahead of GVT (default: adaptive)", aNumber);
}

export function withSeedFlag(command: Command): Command {
  return command.option("--seed <seed>", "a number or a word (default: 0)", aSeed);
}

export function engineOptions({ workers, cancellation, window, memoryLimit }: EngineFlags): EngineFlags {
  return { workers, cancellation, window, memoryLimit };
}

export function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function aNumber(text: string): number {
  if (text.trim() !== "" && Number(text) >= 0) return Number(text);
  throw new InvalidArgumentError("It must be a number from 0 on.");
}

/** `--seed 42` is the library's `seed: 42`, and anything that a number would not spell is a string. */
export function aSeed(text: string): number | string {
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text;
}

/** In milliseconds. A bare number is seconds. */
export function aDuration(text: string): number {
  const milliseconds = 1000 * Number(text) || ms((text.trim() || "?") as "0");
  if (milliseconds > 0 && milliseconds < 2 ** 31) return milliseconds;
  throw new InvalidArgumentError("It must be a wall time such as 500ms, 60s, 10min or 2h, up to 24 days.");
}

function aSize(text: string): number {
  const size = bytes.parse(text.replace(/ib$/i, "b"));
  // `bytes` reads a number with an unknown unit as bytes.
  if (/^[\d. ]+(([kmgt]i?)?b)?$/i.test(text) && size !== null && size >= 2 ** 20) return size;
  throw new InvalidArgumentError("It must be a size such as 512MB or 2GB, from 1MB on.");
}
