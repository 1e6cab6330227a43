// A kernel for each process, in one memory. Between calls every link is empty, no round of GVT can end, and each
// anti-message that has reached its twin has annihilated it.
import { Counter, DeskAt } from "../../assembly/layout.ts";
import { laneSettings } from "../engine/lane-settings.ts";
import type { StartOptions } from "../engine/options.ts";
import { Partition } from "../engine/partition.ts";
import { processBytesOf } from "../engine/stores.ts";
import { kernelModuleNow } from "../kernel/kernel.ts";
import { closeMemory, openMemory } from "../kernel/memory.ts";
import type { Plan } from "../model/plan.ts";
import { KEY_WORDS, WarpNetwork } from "./warp-network.ts";
import { type WarpMessage, WarpTrace } from "./warp-trace.ts";

const SHOWN = DeskAt.Shown / 4;
const HISTORY_SLOTS = 1024;
const LIMIT_BYTES = 2 ** 31;

export class WarpKernels {
  readonly trace: WarpTrace;
  readonly partitions: Partition[];
  readonly network: WarpNetwork;
  /** Whether GVT has reached `until`, infinity, a stop or an exception. */
  finished: boolean;
  /** By process: how many anti-messages it had made when its queue was last swept, or -1 if one has arrived since. */
  private readonly sweptAt: number[] = [];
  private readonly memory: WebAssembly.Memory;

  constructor(plan: Plan, options: StartOptions, until: number) {
    const threadCount = plan.processCount + 1;
    const owners = new Uint8Array(plan.processCount).map((_, id) => id);
    const settings = {
      ...laneSettings(plan, threadCount, options),
      outputs: true,
      tracing: true,
      window: Infinity,
      historySlots: HISTORY_SLOTS,
      segmentBytes: 1024,
    };
    const sizes = { eventBytes: 4 * plan.eventWords, processBytes: processBytesOf(plan) };
    this.memory = openMemory({ ...sizes, threadCount, owners, limitBytes: LIMIT_BYTES });
    this.trace = new WarpTrace(plan);
    this.partitions = Array.from(owners, (id) => new Partition(plan, kernelModuleNow(), this.memory, id, settings));
    this.network = new WarpNetwork(this.partitions, this.trace);
    this.finished = plan.processCount === 0;
    this.partitions.forEach((partition, id) => {
      partition.onNotice = (notice) => this.trace.addNotice(notice, id, this.shown(id));
      partition.init(plan.kindOf(id).index, 0, 1);
      partition.resume(until);
      this.network.takeFrom(id);
    });
    for (const message of this.network.held.keys()) this.network.deliver(message);
    this.partitions.forEach((_, id) => this.settle(id));
    this.trace.entries.length = 0;
  }

  /** The message that a kernel last showed to its host. */
  shown(id: number): WarpMessage {
    const partition = this.partitions[id];
    return this.trace.read(partition.ctx, SHOWN, partition.dataAt(SHOWN));
  }

  pending(id: number): WarpMessage[] {
    const messages: WarpMessage[] = [];
    this.partitions[id].onListed = () => messages.push(this.shown(id));
    this.partitions[id].kernel.exports.sweep(1);
    return messages;
  }

  deliver(message: WarpMessage): void {
    this.network.deliver(message);
    if (message.anti) this.sweptAt[message.target] = -1;
    this.settle(message.target);
  }

  /** Lets a process deal with the anti-messages that it has, which can make more, and takes what it has sent. */
  settle(id: number): void {
    const partition = this.partitions[id];
    const { exports } = partition.kernel;
    exports.firstLive();
    while (this.sweptAt[id] !== partition.count(Counter.AntiMessages)) {
      this.sweptAt[id] = partition.count(Counter.AntiMessages);
      exports.sweep(0);
      exports.firstLive();
    }
    this.network.takeFrom(id);
  }

  /** Moves GVT as far as it can go, but not past the start of time `limit`. */
  collect(limit: number): void {
    const [{ kernel }] = this.partitions;
    const gvt = (): Int32Array => {
      const at = kernel.exports.gvtAddress() >>> 2;
      return Int32Array.from(kernel.views().words.subarray(at, at + KEY_WORDS));
    };
    // The first round's reports are old, and the second's count sends that have since been delivered: GVT waits them
    // out. The fourth round lets kernels that have reached the end pause.
    for (let round = 1; round <= 4 && !this.finished; round++) {
      const roundsBefore = this.partitions[0].count(Counter.GvtRounds);
      this.network.endRound(round === 3 ? this.bound(limit, gvt()) : gvt());
      this.finished = this.partitions[0].count(Counter.GvtRounds) === roundsBefore;
    }
  }

  close(): void {
    closeMemory(this.memory);
  }

  private bound(limit: number, gvt: Int32Array): Int32Array {
    if (limit <= this.partitions[0].gvt().time) return gvt;
    const held = this.network.leastHeld();
    if (held !== undefined && held.time < limit) return this.network.held.get(held)![0].subarray(0, KEY_WORDS);
    return new Int32Array(Float64Array.of(limit, 0, 0, 0).buffer, 0, KEY_WORDS);
  }
}
