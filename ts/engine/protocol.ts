// What the coordinator of a run and its threads say to each other. A lane is a thread as the coordinator sees it,
// whether that is the calling thread, a worker or a worker on another host.
import type { MemorySpec } from "../kernel/memory.ts";
import type { EventKey } from "../model/order.ts";
import type { Params } from "../model/params.ts";
import type { StartOptions } from "./options.ts";
import type { OutputBatch } from "./outbox.ts";
import type { PartitionSettings } from "./partition.ts";
import type { Snapshot } from "./snapshot.ts";

export interface LaneSettings extends PartitionSettings {
  params: Params;
  /** How many bytes of outputs a thread may hand over before it waits for their delivery. */
  outputCreditBytes: number;
}

/** Each is answered by one `reply` or `failure`. A lane has one request at a time. */
export type Request =
  | { op: "init" }
  | { op: "load"; snapshot: Snapshot }
  | { op: "run"; until: number }
  | { op: "save"; withEvents: boolean }
  | { op: "profile" };

/** `open` is answered too, and replaces any partition that the lane has. The other two are not. */
export type Command =
  | Request
  | {
      op: "open";
      thread: number;
      settings: LaneSettings;
      module: WebAssembly.Module;
      memory: WebAssembly.Memory;
      spins: number;
    }
  | { op: "pause" }
  | { op: "delivered"; bytes: number };

export interface Counts {
  committed: number;
  processed: number;
  rolledBack: number;
  rollbacks: number;
  antiMessages: number;
  lazyMatched: number;
  gvtRounds: number;
}

export interface LaneStatus {
  counts: Counts;
  gvt: number;
  pendingEvents: number;
  /** This thread's part of what its memory has charged to the limit. */
  memoryBytes: number;
}

/** The reply to `run`. */
export interface PauseReport extends LaneStatus {
  /** Set on the thread whose event ended the run. */
  stopped: boolean;
  error: unknown;
  /** The last event that this run committed here, and the time of the first that is pending. */
  last: EventKey | undefined;
  nextTime: number;
}

/** The reply to `init` or `save` if a process fails there. Of several, the one with the lowest id counts. */
export interface ProcessFailure {
  error: unknown;
  process: number;
}

export type LaneMessage =
  | { kind: "reply"; value: unknown }
  /** The lane cannot go on. */
  | { kind: "failure"; error: unknown }
  | { kind: "outputs"; batch: OutputBatch }
  | { kind: "status"; status: LaneStatus };

/** The lanes of one run. */
export interface Lanes {
  send(thread: number, command: Command): void;
  /** Whether the lanes keep the program alive. */
  hold(held: boolean): void;
  /** Ends the lanes, at once unless they are `idle`. */
  close(idle: boolean): Promise<void>;
}

/** Starts lanes and sends each its `open`. `hear` gets all their messages, and a `failure` if one dies. */
export interface Launcher {
  readonly threadCount: number;
  /** In place of the defaults: the longest history, and the thread of each process. */
  readonly historySlots?: number;
  readonly placement?: StartOptions["placement"];
  launch(
    settings: LaneSettings,
    memory: MemorySpec,
    hear: (thread: number, message: LaneMessage) => void,
  ): Promise<Lanes>;
}
