// What the members of a run say to each other. Member 0 is the coordinator; the nodes follow.
//
//   tidewarp.find                 any coordinator asks, and every node replies with an `Offer`
//   tidewarp.node.ID              a `Hire`, and its `HireReply`
//   tidewarp.run.RUN.TO.FROM      the frames of a channel: `Order`s and `Answer`s, or between nodes, batches of records
//   tidewarp.run.RUN.end          a `Farewell`, from the first member to leave
//
// All but the frames are JSON, which every version must go on reading.
import { DefaultDeserializer, serialize } from "node:v8";
import type { JobCommand } from "../engine/job.ts";
import type { Command, LaneSettings } from "../engine/protocol.ts";
import type { MemorySpec } from "../kernel/memory.ts";
import type { ErrorCode } from "../model/errors.ts";
import { type TypedArray, typedArrayClass } from "../model/plain-data.ts";
import type { Identity } from "./identity.ts";
import type { ThreadRange } from "./relay.ts";

export const subjects = {
  find: "tidewarp.find",
  hire: (id: string): string => `tidewarp.node.${id}`,
  frames: (run: string, to: number, from: number): string => `tidewarp.run.${run}.${to}.${from}`,
  farewell: (run: string): string => `tidewarp.run.${run}.end`,
};

export interface Offer extends Identity {
  id: string;
  name: string;
  workers: number;
  busy: boolean;
}

export interface Member extends ThreadRange {
  /** How messages name it. */
  title: string;
}

/** One member's place in a run. */
export interface Seat {
  run: string;
  members: Member[];
  self: number;
  silenceSeconds: number;
}

export interface Hire extends Seat {
  identity: Identity;
}

export interface HireReply {
  refusal?: string;
}

export interface Farewell {
  code: ErrorCode;
  message: string;
}

/** From the coordinator to a node. */
export type Order =
  | { op: "launch"; settings: LaneSettings; spec: MemorySpec }
  | { op: "post"; thread: number; command: Command | JobCommand }
  /** Asks the node to end its idle threads, and then to answer `"finished"`. */
  | { op: "finish" };

/** From a node to the coordinator: a lane's packed message, or word that its threads have ended. */
export type Answer = { thread: number; message: unknown } | "finished";

export function encode(message: Order | Answer): Uint8Array {
  return serialize(message);
}

export function decode<Message extends Order | Answer>(bytes: Uint8Array): Message {
  const decoder = new Decoder(bytes);
  decoder.readHeader();
  return decoder.readValue();
}

/** Gives each typed array a buffer of its own, as it had, where Node would give a view of the message. */
class Decoder extends (DefaultDeserializer as new (
  bytes: Uint8Array,
) => DefaultDeserializer & { _readHostObject(): TypedArray }) {
  override _readHostObject(): TypedArray {
    const view = super._readHostObject();
    return new (typedArrayClass(view))(view);
  }
}

/** The value of a JSON message, unless it is not one: anybody may publish on a subject. */
export function readJson<Value>(message: { json<T>(): T }): Value | undefined {
  try {
    return message.json<Value>() ?? undefined;
  } catch {
    return undefined;
  }
}
