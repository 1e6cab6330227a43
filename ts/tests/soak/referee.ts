// Watches every kernel of a run through its trace, with a view of the whole that no thread has.
import { DeskAt, EventAt, Notice } from "../../../assembly/layout.ts";
import type { Partition } from "../../engine/partition.ts";
import { order } from "./built.ts";

const SHOWN = DeskAt.Shown / 4;
const { compareKeys, readKey } = order;
const START = { time: 0, depth: 0, sentAt: 0, sender: -1, sequence: 0 };

/** How often each path ran, so that a test can prove that it did. */
export type Marks = Record<string, number>;

export function mark(marks: Marks, name: string, count = 1): void {
  marks[name] = (marks[name] ?? 0) + count;
}

export class Referee {
  /** The first rule that was broken. The engine may catch what a listener throws, so it is kept here. */
  violation: string | undefined;
  /** Counts the commits and the rises of GVT. */
  progress = 0;
  private gvts: (typeof START)[] = [];
  private highestGvt = START;
  private readonly lastCommitted = new Map<number, typeof START>();
  /** Sends whose anti-message is under way, and sends that are annihilated, by origin and uid. */
  private readonly cancelled = new Set<string>();
  private readonly annihilated = new Set<string>();

  constructor(private readonly marks: Marks) {}

  watch(partition: Partition): void {
    partition.onNotice = (notice) => this.hear(notice, partition);
  }

  /** Call before the threads resume: each run starts its GVT afresh. */
  restart(): void {
    this.gvts = [];
    this.highestGvt = START;
    this.progress++;
  }

  afterStep(thread: number, partition: Partition): void {
    const gvt = partition.gvt();
    this.require(compareKeys(gvt, this.gvts[thread] ?? START) >= 0, "GVT fell", gvt);
    this.gvts[thread] = gvt;
    if (compareKeys(gvt, this.highestGvt) <= 0) return;
    this.highestGvt = gvt;
    this.progress++;
  }

  /** Call when all threads have paused. It sweeps their queues. */
  audit(partitions: Partition[]): void {
    for (const partition of partitions) {
      const { kernel, intake } = partition;
      const { attachments, outbox } = intake;
      let pendingBytes = 0;
      partition.onListed = () => {
        pendingBytes += attachments.bytesOf(kernel.desk.words[SHOWN + EventAt.Attachment / 4]);
      };
      kernel.exports.sweep(1);
      partition.onListed = undefined;
      this.require(attachments.bytes === pendingBytes, "A payload outlived its event", attachments.bytes);
      this.require(outbox.bytes === 0, "An output was left behind", outbox.bytes);
    }
    this.require(this.cancelled.size === 0, "An anti-message met no twin", [...this.cancelled]);
  }

  private hear(notice: Notice, { kernel: { desk } }: Partition): void {
    mark(this.marks, Notice[notice]);
    const key = readKey(desk, SHOWN);
    const target = desk.words[SHOWN + EventAt.Target / 4];
    const send = `${key.sender} ${key.sentAt} ${key.sequence} ${desk.words[SHOWN + EventAt.Uid / 4]}`;
    if (notice === Notice.Undone) {
      this.require(compareKeys(key, this.highestGvt) >= 0, "An event behind GVT was undone", key);
    } else if (notice === Notice.AntiMessage) {
      this.require(compareKeys(key, this.highestGvt) >= 0, "An event behind GVT was cancelled", key);
      this.require(!this.cancelled.has(send) && !this.annihilated.has(send), "An event was cancelled twice", key);
      this.cancelled.add(send);
    } else if (notice === Notice.Annihilated) {
      this.require(this.cancelled.delete(send), "An event was annihilated without its anti-message", key);
      this.annihilated.add(send);
    } else if (notice === Notice.Committed) {
      const last = this.lastCommitted.get(target);
      this.require(!this.cancelled.has(send), "A cancelled event committed", key);
      this.require(last === undefined || compareKeys(last, key) < 0, "A process committed out of order", key);
      this.lastCommitted.set(target, key);
      this.progress++;
    }
  }

  private require(holds: boolean, rule: string, culprit: unknown): void {
    if (!holds) this.violation ??= `${rule}: ${JSON.stringify(culprit)}`;
  }
}
