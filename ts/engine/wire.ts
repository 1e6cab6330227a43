// What the messages of a lane need when it runs on another thread.
import { messageOf, TidewarpError } from "../model/errors.ts";
import { isTypedArray } from "../model/plain-data.ts";
import { type PackedError, packError, unpackError } from "./packed-error.ts";
import type { LaneMessage } from "./protocol.ts";
import type { Snapshot } from "./snapshot.ts";

/** The first message to a worker: which model to serve. */
export interface FindModel {
  op: "find";
  url: string | undefined;
  ordinal: number;
  outline: string;
}

export function packMessage(message: LaneMessage): unknown {
  return mapError(message, packError);
}

/**
 * The large parts of a snapshot, which may be most of a thread's memory. Nothing smaller is moved: once a buffer has left
 * a thread, V8 compiles its code on typed arrays again, and about 5% slower.
 */
export function movableBuffers(message: LaneMessage): ArrayBuffer[] {
  const { processes = [], events = [] }: Partial<Snapshot> = (message.kind === "reply" && message.value) || {};
  return [...processes.flatMap((table) => Object.values(table.columns)), ...events.map((list) => list.records)]
    .filter(isTypedArray)
    .flatMap(({ buffer }) => (buffer.byteLength > 2 ** 20 ? (buffer as ArrayBuffer) : []));
}

export function unpackMessage(packed: unknown): LaneMessage {
  return mapError(packed as LaneMessage, (error) => unpackError(error as PackedError));
}

function mapError(message: LaneMessage, map: (error: unknown) => unknown): LaneMessage {
  if (message.kind === "failure") return { ...message, error: map(message.error) };
  const report = message.kind === "reply" ? (message.value as { error?: unknown } | undefined) : undefined;
  return report?.error === undefined ? message : { kind: "reply", value: { ...report, error: map(report.error) } };
}

/** Anything that ends a thread and is not the library's own error. */
export function workerFailed(what: string, cause: unknown): TidewarpError {
  return cause instanceof TidewarpError
    ? cause
    : new TidewarpError("WorkerFailed", `${what}: ${messageOf(cause)}`, { cause });
}
