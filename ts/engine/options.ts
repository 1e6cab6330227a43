import { entriesOf } from "../model/check-definition.ts";
import { show, TidewarpError } from "../model/errors.ts";
import { limits } from "../model/limits.ts";
import type { AnyModel, OutputOf, ParamsOf } from "../model/model.ts";
import type { Progress } from "./result.ts";

/** Options of `start`. Only `seed`, `params` and `from` can change a result. */
export interface StartOptions<M = AnyModel> {
  /** Default: 0. */
  seed?: number | string;
  /** Overrides of the model's defaults, one level deep. */
  params?: Partial<ParamsOf<M>>;
  /** A checkpoint to resume or fork. */
  from?: Uint8Array;
  /** How many threads; 1 is the calling thread. Default: `"auto"`, which measures. */
  workers?: number | "auto";
  /** `"lazy"` holds an anti-message back, and drops it if the event is sent again. */
  cancellation?: "aggressive" | "lazy";
  /** Which events the divergence detector runs twice. Default: `"sample"`. */
  checkPurity?: boolean | "sample";
  /** How far in virtual time a thread may run ahead of GVT. Default: an adaptive bound. */
  window?: number;
  /** Bytes for processes, events, payloads, history and waiting outputs. Default: 2 GiB; at most 4 GiB. */
  memoryLimit?: number;
  /** The thread of a process, from 0. Default: each kind is cut into equal blocks, which are dealt out in turn. */
  placement?(process: { id: number; kind: string; index: number }, workers: number): number;
  /** Gets each output once, in event order. If it returns a promise, the next waits for that. */
  onOutput?(row: OutputOf<M>, time: number, id: number): unknown;
  /** Called a few times a second. */
  onProgress?(progress: Progress): void;
  /** Ends the simulation with an `Aborted` error. */
  signal?: AbortSignal;
  /** Starts a worker whose entry calls `serve(model)`: for bundlers. */
  spawn?(): unknown;
  /** Whether to count events and rollbacks by process, for `result.profile`. */
  profile?: boolean;
}

/** Options of `simulate`. */
export interface SimulateOptions<M = AnyModel> extends StartOptions<M> {
  /** Events before this time run. Default: until none is left. */
  until?: number;
}

type Rule = [expected: string, holds: (value: unknown) => boolean];

const aFunction: Rule = ["a function", (value) => typeof value === "function"];
const aTime: Rule = ["a number from 0 on", (value) => typeof value === "number" && value >= 0];
const oneOf = (...choices: unknown[]): Rule => [choices.map(show).join(" or "), (value) => choices.includes(value)];

const rules: Record<keyof SimulateOptions, Rule> = {
  until: aTime,
  seed: ["a finite number or a string", (value) => typeof value === "string" || Number.isFinite(value)],
  params: ["an object", (value) => typeof value === "object"],
  from: ["the bytes of a checkpoint, as a Uint8Array", (value) => ArrayBuffer.isView(value)],
  workers: [
    `"auto" or a whole number from 1 to ${limits.threads}`,
    (value) =>
      value === "auto" || (Number.isInteger(value) && (value as number) >= 1 && (value as number) <= limits.threads),
  ],
  cancellation: oneOf("aggressive", "lazy"),
  checkPurity: oneOf("sample", true, false),
  window: aTime,
  memoryLimit: [
    "a number of bytes from 1 MiB to 4 GiB",
    (value) => typeof value === "number" && value >= 2 ** 20 && value <= 2 ** 32,
  ],
  placement: aFunction,
  onOutput: aFunction,
  onProgress: aFunction,
  signal: ["an AbortSignal", (value) => typeof (value as AbortSignal | null)?.addEventListener === "function"],
  spawn: aFunction,
  profile: oneOf(true, false),
};

/** Refuses unknown names, those in `excluded`, and values that break their rule. */
export function checkOptions(options: unknown, excluded: readonly string[] = []): void {
  const known = Object.keys(rules).filter((name) => !excluded.includes(name));
  for (const [name, value] of entriesOf("InvalidOption", "The options", options, known)) {
    const [expected, holds] = rules[name as keyof SimulateOptions];
    if (value !== undefined && !holds(value)) refuseOption(name, expected, value);
  }
}

export function refuseOption(name: string, expected: string, value: unknown): never {
  throw new TidewarpError("InvalidOption", `${name} must be ${expected}, not ${show(value)}`, { value });
}
