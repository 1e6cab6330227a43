/** What went wrong. Codes are stable: programs may switch on them. */
export type ErrorCode =
  | "InvalidModel"
  | "InvalidOption"
  | "InvalidSend"
  | "InvalidState"
  | "InvalidArgument"
  | "NotPlainData"
  | "HandlerFailed"
  | "CascadeLimitExceeded"
  | "Divergence"
  | "AmbiguousInjection"
  | "MemoryLimitExceeded"
  | "WorkerFailed"
  | "ClusterFailed"
  | "BadCheckpoint"
  | "Aborted"
  | "Closed";

/** The culprit of an error. Each detail is present only where it applies. */
export interface ErrorDetails {
  /** The id of the process whose handler was running. */
  process?: number;
  /** The virtual time of the event. */
  time?: number;
  /** The event's type, or `"init"`. */
  type?: string;
  /** The offending value. */
  value?: unknown;
  /** Where the offending value or the first difference lies, such as `state.queue[2]`. */
  path?: string;
  /** Under `replicate`: the run that failed. */
  scenario?: string;
  seed?: number | string;
  /** The id of the statechart, or in a `Simulator` of a model the kind of process. */
  chart?: string;
  /** The `cascadeLimit` that was passed. */
  limit?: number;
  /** The method of the `Simulator` that was running. */
  operation?: string;
  /** The paths that an ambiguous name matches. */
  slots?: readonly string[];
  cause?: unknown;
}

/**
 * The class of every error that Tidewarp raises.
 *
 * @example
 * await simulate(model).catch((error) => {
 *   if (error instanceof TidewarpError && error.code === "HandlerFailed") console.log(error.process, error.cause);
 * });
 */
export class TidewarpError extends Error implements ErrorDetails {
  override readonly name = "TidewarpError";
  readonly code: ErrorCode;
  declare readonly process?: number;
  declare readonly time?: number;
  declare readonly type?: string;
  declare readonly value?: unknown;
  declare readonly path?: string;
  declare readonly scenario?: string;
  declare readonly seed?: number | string;
  declare readonly chart?: string;
  declare readonly limit?: number;
  declare readonly operation?: string;
  declare readonly slots?: readonly string[];

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message);
    this.code = code;
    Object.assign(this, details);
  }
}

/** Names a value in a message, so that `"5"` and `5` look different. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  const name = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  return name === "Object" ? "an object" : name === "Array" ? "an array" : `an instance of ${name || "a class"}`;
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : show(thrown);
}
