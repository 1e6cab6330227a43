// Stands in the middle of every link: it takes what a kernel publishes, and puts it back only to be read at once.
// It is also one more thread, with no process, whose reports keep GVT behind the messages that it holds.
import { EventAt, Marker } from "../../assembly/layout.ts";
import type { Partition } from "../engine/partition.ts";
import { viewsOf } from "../model/field-types.ts";
import { compareKeys } from "../model/order.ts";
import type { WarpMessage, WarpTrace } from "./warp-trace.ts";

/** The words of a record that hold its order key and its uid. */
export const KEY_WORDS = EventAt.Target / 4;

export class WarpNetwork {
  /** In the order sent: each message's record, followed by the records of its data. */
  readonly held = new Map<WarpMessage, Int32Array[]>();
  /** By process: the marker of its last report. */
  private readonly markers: Int32Array[] = [];

  constructor(
    private readonly partitions: readonly Partition[],
    private readonly trace: WarpTrace,
  ) {}

  /** Takes all that a process has sent. */
  takeFrom(from: number): void {
    this.partitions[from].kernel.exports.synchronise();
    for (let to = 0; to <= this.partitions.length; to++) {
      for (let record; to !== from && (record = this.take(from, to));) {
        if (record[EventAt.Target / 4] === Marker.Target) {
          this.markers[from] = record;
          continue;
        }
        const dataBytes = record[EventAt.Attachment / 4];
        const rest = Array.from({ length: Math.ceil(dataBytes / record.byteLength) }, () => this.take(from, to)!);
        this.held.set(this.trace.read(viewsOf(record.buffer), 0), [record, ...rest]);
      }
    }
  }

  deliver(message: WarpMessage): void {
    this.put(message.sender, message.target, this.held.get(message)!);
    this.held.delete(message);
    this.trace.add("delivered", message.target, message);
    this.partitions[message.target].kernel.exports.synchronise();
  }

  /** The held message that comes first in the kernel's order. */
  leastHeld(): WarpMessage | undefined {
    let least: WarpMessage | undefined;
    for (const message of this.held.keys()) {
      if (least === undefined || (compareKeys(message, least) || message.id - least.id || -message.anti) < 0)
        least = message;
    }
    return least;
  }

  /** Ends a round of GVT on every process, with `key` as the network's own report. */
  endRound(key: Int32Array): void {
    const reports = [...this.markers, this.markers[0].slice()];
    reports.at(-1)!.set(key);
    reports.at(-1)![EventAt.Route / 4] &= Marker.OddRound;
    for (let to = 0; to < this.partitions.length; to++) {
      reports.forEach((marker, from) => from !== to && this.put(from, to, [marker]));
      this.takeFrom(to);
    }
  }

  private take(from: number, to: number): Int32Array | undefined {
    const { kernel, plan } = this.partitions[from];
    const at = kernel.exports.relayTake(from, to) >>> 2;
    return at === 0 ? undefined : Int32Array.from(kernel.views().words.subarray(at, at + plan.eventWords));
  }

  private put(from: number, to: number, records: Int32Array[]): void {
    const { kernel } = this.partitions[from] ?? this.partitions[to];
    for (const record of records) {
      const at = kernel.exports.relayPlace(from, to) >>> 2;
      kernel.views().words.set(record, at);
    }
    kernel.exports.relayPublish(from, to);
  }
}
