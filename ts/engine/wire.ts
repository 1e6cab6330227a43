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
 * Keys of outputs and snapshots are copies that their thread has no more use for. The latter may be most of its memory.
 * The calling thread moves nothing: once a buffer has left it, V8 compiles all its code on typed arrays again.
 */
export function movableBuffers(message: LaneMessage): ArrayBuffer[] {
  if (message.kind === "outputs") return [message.batch.keys.buffer as ArrayBuffer];
  const { processes = [], events = [] }: Partial<Snapshot> = (message.kind === "reply" && message.value) || {};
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

/** Anything that ends a thread and is not the library's own error. */
export function workerFailed(what: string, cause: unknown): TidewarpError {
  return cause instanceof TidewarpError
    ? cause
    : new TidewarpError("WorkerFailed", `${what}: ${messageOf(cause)}`, { cause });
}
