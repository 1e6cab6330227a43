// Errors lose their class and their properties between threads, so messages carry them as plain data.
import { type ErrorCode, messageOf, show, TidewarpError } from "../model/errors.ts";
import { copyData, isTypedArray } from "../model/plain-data.ts";
import type { Command, LaneMessage } from "./protocol.ts";
import type { Snapshot } from "./snapshot.ts";

/** The first message to a worker: which model to serve. */
export interface FindModel {
  op: "find";
  url: string | undefined;
  ordinal: number;
  outline: string;
}

type PackedError =
  { thrown: unknown } | { name: string; message: string; stack?: string; details: object; cause?: PackedError };

export function packMessage(message: LaneMessage): unknown {
  return mapError(message, (error) => packError(error, 0));
}

/** Keys of outputs and snapshots are copies that their sender has no more use for. The latter may be most of its memory. */
export function movableBuffers(message: LaneMessage | Command): ArrayBuffer[] {
  if ("batch" in message) return [message.batch.keys.buffer as ArrayBuffer];
  const { processes = [], events = [] }: Partial<Snapshot> =
    "snapshot" in message ? message.snapshot : ("value" in message && message.value) || {};
  const columns = [
    ...processes.flatMap((table) => Object.values(table.columns)),
    ...events.map((list) => list.records),
  ];
  return columns.filter(isTypedArray).map(({ buffer }) => buffer as ArrayBuffer);
}

export function unpackMessage(packed: unknown): LaneMessage {
  return mapError(packed as LaneMessage, (error) => unpackError(error as PackedError));
}

function mapError(message: LaneMessage, map: (error: unknown) => unknown): LaneMessage {
  if (message.kind === "failure") return { ...message, error: map(message.error) };
  const report = message.kind === "reply" ? (message.value as { error?: unknown } | undefined) : undefined;
  return report?.error === undefined ? message : { kind: "reply", value: { ...report, error: map(report.error) } };
}

function packError(error: unknown, depth: number): PackedError {
  if (!(error instanceof Error)) return { thrown: portable(error) };
  const { name, message, stack } = error;
  const details = Object.fromEntries(
    Object.entries(error).flatMap(([key, value]) => (key === "cause" ? [] : [[key, portable(value)]])),
  );
  return {
    name,
    message,
    stack,
    details,
    cause: "cause" in error && depth < 8 ? packError(error.cause, depth + 1) : undefined,
  };
}

function portable(value: unknown): unknown {
  try {
    return copyData(value, "");
  } catch {
    return show(value);
  }
}

function unpackError(packed: PackedError): unknown {
  if ("thrown" in packed) return packed.thrown;
  const { name, message, stack, details, cause } = packed;
  const Builtin =
    [TypeError, RangeError, SyntaxError, ReferenceError].find((builtin) => builtin.name === name) ?? Error;
  const error =
    name === "TidewarpError" ? new TidewarpError((details as { code: ErrorCode }).code, message) : new Builtin(message);
  return Object.assign(
    error,
    details,
    error.name === name ? {} : { name },
    { stack },
    cause && { cause: unpackError(cause) },
  );
}

/** Anything that ends a thread and is not the library's own error. */
export function workerFailed(what: string, cause: unknown): TidewarpError {
  return cause instanceof TidewarpError
    ? cause
    : new TidewarpError("WorkerFailed", `${what}: ${messageOf(cause)}`, { cause });
}
