import { compareKeys, type EventKey } from "../model/order.ts";
import { KEY_LENGTH, type OutputBatch } from "./outbox.ts";

export type OutputListener = (row: never, time: number, id: number) => unknown;

/** What has arrived from one thread. */
interface Source {
  readonly batches: OutputBatch[];
  /** How many rows of the first batch are delivered. */
  done: number;
  /** The key of its next row, or else its frontier. */
  readonly next: EventKey;
  frontier: EventKey;
}

const START: EventKey = { time: -2, depth: 0, sentAt: 0, sender: 0, sequence: 0 };
const END: EventKey = { ...START, time: Infinity };

/** Delivers the outputs of all threads in event order: a row goes out when no thread can still hand over an earlier one. */
export class OutputMerge {
  private readonly sources: Source[];
  private draining: Promise<void> | undefined;
  private stopped = false;

  constructor(
    threadCount: number,
    private readonly listener: OutputListener,
    /** Called when a batch is delivered, so that its thread may make more. */
    private readonly acknowledge: (thread: number, bytes: number) => void,
  ) {
    this.sources = Array.from({ length: threadCount }, () => ({
      batches: [],
      done: 0,
      next: { ...START },
      frontier: START,
    }));
  }

  /** Call before the threads run again. */
  restart(): void {
    for (const source of this.sources) source.frontier = START;
  }

  stop(): void {
    this.stopped = true;
  }

  add(thread: number, batch: OutputBatch): void {
    const source = this.sources[thread];
    if (batch.rows.length > 0) source.batches.push(batch);
    source.frontier = batch.frontier ?? END;
  }

  /** Resolves when nothing more can be delivered, and rejects with what the listener throws. */
  drain(): Promise<void> {
    return (this.draining ??= Promise.resolve().then(() => this.deliver()));
  }

  private async deliver(): Promise<void> {
    for (let waiting = this.deliverReady(); waiting !== undefined; waiting = this.deliverReady()) await waiting;
    this.draining = undefined;
  }

  /** Delivers rows until none is ready, or the listener returns a promise. */
  private deliverReady(): PromiseLike<unknown> | undefined {
    const { sources } = this;
    sources.forEach(look);
    while (!this.stopped) {
      let thread = 0;
      for (let other = 1; other < sources.length; other++)
        if (compareKeys(sources[other].next, sources[thread].next) < 0) thread = other;
      const source = sources[thread];
      const batch = source.batches[0];
      if (batch === undefined) break;
      const row = source.done++;
      const returned = this.listener(
        batch.rows[row] as never,
        Math.max(source.next.time, 0),
        batch.keys[row * KEY_LENGTH + 5],
      );
      if (source.done === batch.rows.length) {
        source.batches.shift();
        source.done = 0;
        this.acknowledge(thread, batch.bytes);
      }
      if (typeof (returned as PromiseLike<unknown> | undefined)?.then === "function")
        return returned as PromiseLike<unknown>;
      look(source);
    }
    return undefined;
  }
}

function look({ batches, done, next, frontier }: Source): void {
  if (batches.length === 0) return void Object.assign(next, frontier);
  const { keys } = batches[0];
  const at = done * KEY_LENGTH;
  next.time = keys[at];
  next.depth = keys[at + 1];
  next.sentAt = keys[at + 2];
  next.sender = keys[at + 3];
  next.sequence = keys[at + 4];
}
