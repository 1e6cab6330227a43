// Stands, in one host's memory, at the far end of the links to threads on other hosts. It does not look into records.
// A batch is a list of sections, each with records of one link:
//
//   | from | to | record count | whether the link was emptied | records …      in 32-bit words
//
// A writer publishes an event and its data together, so a link is whole wherever it was emptied. Only there does the
// receiving relay publish.
import { HeaderAt } from "../../assembly/layout.ts";
import { Kernel, type KernelHost, type KernelSettings } from "../kernel/kernel.ts";

const SECTION_WORDS = 4;

function unused(): never {
  throw new Error("A relay's kernel runs no event");
}

const noHost: KernelHost = {
  undone: unused,
  committed: unused,
  takeDisarmed: unused,
  listed: unused,
  noticed: unused,
  retain: unused,
  release: unused,
  sameData: unused,
  encode: unused,
  decode: unused,
};

/** The threads of one host: from `first` up to, but not including, `end`. */
export interface ThreadRange {
  first: number;
  end: number;
}

export class Relay {
  private readonly kernel: Kernel;
  private readonly eventWords: number;
  private readonly batch: Uint32Array;
  /** The links whose last section did not empty them, as `from * threadCount + to`. */
  private readonly unfinished = new Set<number>();

  /** A batch holds at most `batchBytes`, which must be at least 144. */
  constructor(
    module: WebAssembly.Module,
    memory: WebAssembly.Memory,
    settings: KernelSettings,
    private readonly own: ThreadRange,
    batchBytes: number,
  ) {
    this.kernel = new Kernel(module, memory, own.first, { ...settings, historySlots: 8 }, noHost);
    this.eventWords = this.kernel.views().words[HeaderAt.EventBytes / 4] / 4;
    this.batch = new Uint32Array(batchBytes >>> 2);
  }

  /** The next batch of what this host's threads have published for those of `peer`, if there is any. */
  gather(peer: ThreadRange): Uint8Array | undefined {
    const { kernel, batch, eventWords, own } = this;
    const { relayTake } = kernel.exports;
    let { words } = kernel.views();
    let at = 0;
    for (let from = own.first; from < own.end; from++) {
      for (let to = peer.first; to < peer.end && at + SECTION_WORDS + eventWords <= batch.length; to++) {
        const link = from * kernel.threadCount + to;
        const section = at;
        let count = 0;
        let emptied = false;
        for (at += SECTION_WORDS; at + eventWords <= batch.length; count++) {
          let record = relayTake(from, to) >>> 2;
          if ((emptied = record === 0)) break;
          const end = record + eventWords;
          if (end > words.length) ({ words } = kernel.views());
          while (record < end) batch[at++] = words[record++];
        }
        if (!this.unfinished.delete(link) && count === 0) at = section;
        else batch.set([from, to, count, +emptied], section);
        if (!emptied) this.unfinished.add(link);
      }
    }
    return at === 0 ? undefined : new Uint8Array(batch.slice(0, at).buffer);
  }

  /** Puts a batch that another host gathered, in a buffer of its own, into the links. */
  scatter(bytes: Uint8Array): void {
    const { kernel, eventWords } = this;
    const { relayPlace, relayPublish } = kernel.exports;
    const batch = new Uint32Array(bytes.buffer);
    let { words } = kernel.views();
    for (let at = 0; at < batch.length;) {
      const [from, to, count, emptied] = batch.subarray(at, (at += SECTION_WORDS));
      for (let placed = 0; placed < count; placed++) {
        let record = relayPlace(from, to) >>> 2;
        const end = record + eventWords;
        if (end > words.length) ({ words } = kernel.views());
        while (record < end) words[record++] = batch[at++];
      }
      if (emptied) relayPublish(from, to);
    }
  }
}
