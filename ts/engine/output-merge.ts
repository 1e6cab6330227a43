import { compareRows, type OutputBatch, RowAt } from "./outbox.ts";
import { unpackRow } from "./packed-rows.ts";

export type OutputListener = (row: never, time: number, id: number) => unknown;

/** What has arrived from one thread. */
interface Source {
  readonly batches: OutputBatch[];
  /** How many rows of the first batch are delivered. */
  done: number;
  frontier: Float64Array;
}

const START = /* @__PURE__ */ new Float64Array([-2, 0, 0, 0, 0]);
const END = /* @__PURE__ */ new Float64Array([Infinity, 0, 0, 0, 0]);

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
    this.sources = Array.from({ length: threadCount }, () => ({ batches: [], done: 0, frontier: START }));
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
    if (batch.order.length > 0) source.batches.push(batch);
    source.frontier = batch.frontier ?? END;
  }

  /** Resolves when nothing more can be delivered, and rejects with what the listener throws. */
  drain(): Promise<void> {
    return (this.draining ??= Promise.resolve().then(() => this.#deliver()));
  }

  async #deliver(): Promise<void> {
    for (let waiting = this.#deliverReady(); waiting !== undefined; waiting = this.#deliverReady()) await waiting;
    this.draining = undefined;
  }

  /** Delivers rows until none is ready, or the listener returns a promise. */
  #deliverReady(): PromiseLike<unknown> | undefined {
    const { sources } = this;
    while (!this.stopped) {
      let thread = 0;
      for (let other = 1; other < sources.length; other++) if (isAhead(sources[other], sources[thread])) thread = other;
      const source = sources[thread];
      const batch = source.batches[0];
      if (batch === undefined) break;
      const { order, rows, keys } = batch;
      const at = order[source.done++];
      const row = unpackRow(rows, keys[at + RowAt.Start] | 0);
      const returned = this.listener(row as never, Math.max(keys[at], 0), keys[at + RowAt.Id] | 0);
      if (source.done === order.length) {
        source.batches.shift();
        source.done = 0;
        this.acknowledge(thread, batch.bytes);
      }
      if (typeof (returned as PromiseLike<unknown> | undefined)?.then === "function")
        return returned as PromiseLike<unknown>;
    }
    return undefined;
  }
}

/** Compares their next rows. The frontier stands in for a row that has yet to arrive. */
function isAhead(a: Source, b: Source): boolean {
  const ofA = a.batches[0];
  const ofB = b.batches[0];
  return (
    compareRows(ofA?.keys ?? a.frontier, ofA?.order[a.done] ?? 0, ofB?.keys ?? b.frontier, ofB?.order[b.done] ?? 0) < 0
  );
}
