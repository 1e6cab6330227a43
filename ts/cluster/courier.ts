// Decides when a node's records leave. It sleeps on the doorbell of a remote thread, so it goes once for each GVT
// marker, with the events before it. A batch costs far more than an event, so it rests between batches: a little
// longer each time that the node's threads had work, and half as long each time that one waited for the round.
/// <reference lib="es2024.sharedmemory" />
import { setImmediate, setTimeout } from "node:timers/promises";
import { DoorbellAt, HeaderAt, Size } from "../../assembly/layout.ts";
import type { Channel } from "./channel.ts";
import type { Relay, ThreadRange } from "./relay.ts";

const LONGEST_REST_MILLISECONDS = 5;

export interface Peer {
  threads: ThreadRange;
  channel: Channel;
}

export class Courier {
  private readonly doorbells: Int32Array;
  private awaited = false;

  constructor(
    private readonly relay: Relay,
    { buffer }: WebAssembly.Memory,
    private readonly own: ThreadRange,
    private readonly peers: Peer[],
  ) {
    const header = new Uint32Array(buffer, 0, HeaderAt.End / 4);
    const length = (header[HeaderAt.ThreadCount / 4] * Size.Doorbell) / 4;
    this.doorbells = new Int32Array(buffer, header[HeaderAt.Links / 4], length);
  }

  /** Goes on for the life of its thread. */
  async run(): Promise<never> {
    const { doorbells } = this;
    // Markers go out in the order of the threads, so the last remote one hears of a marker when all have it.
    const last = this.peers.at(-1)!.threads.end - 1;
    const asleep = wordOf(last, DoorbellAt.Asleep);
    for (let rest = 0; ;) {
      Atomics.store(doorbells, asleep, 1);
      Atomics.store(doorbells, wordOf(last, DoorbellAt.Awaited), 1);
      this.carry();
      rest = this.awaited ? rest / 2 : Math.min(rest + 0.25, LONGEST_REST_MILLISECONDS);
      this.awaited = false;
      if (rest >= 1) await setTimeout(rest);
      const rung = Atomics.waitAsync(doorbells, asleep, 1);
      await (rung.async ? rung.value : setImmediate());
    }
  }

  /** Sends what there is credit for. */
  carry(): void {
    for (const { threads, channel } of this.peers)
      for (let batch; !channel.congested && (batch = this.relay.gather(threads));) channel.send(batch);
  }

  deliver(batch: Uint8Array): void {
    for (let thread = this.own.first; thread < this.own.end; thread++)
      this.awaited ||= Atomics.load(this.doorbells, wordOf(thread, DoorbellAt.Awaited)) > 0;
    this.relay.scatter(batch);
  }
}

function wordOf(thread: number, offset: DoorbellAt): number {
  return (thread * Size.Doorbell + offset) / 4;
}
