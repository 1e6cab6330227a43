// The memories of a simulated machine. The threads of one host share one; the cluster's relays join the hosts.
import { HeaderAt } from "../../../assembly/layout.ts";
import { closeMemory, openMemory, Relay } from "./built.ts";
import { linkKinds } from "./links.ts";

/** This much of a memory is filled with rubbish, so that nothing can rely on what an earlier run left there. */
const RUBBISH_BYTES = 2 ** 19;

export class Hosts {
  private readonly hosts;

  constructor(hostCount: number, module: WebAssembly.Module, settings, spec, surroundings) {
    const { link, dice } = surroundings;
    const startOf = (host: number) => Math.floor((host * spec.threadCount) / hostCount);
    this.hosts = Array.from({ length: hostCount }, (_, host) => {
      const threads = { first: startOf(host), end: startOf(host + 1) };
      const memory = openMemory(spec);
      const top = 1024 * new Uint32Array(memory.buffer)[HeaderAt.TopKibibytes / 4];
      new Uint8Array(memory.buffer).fill(dice.below(256), top, top + RUBBISH_BYTES);
      const relay = hostCount > 1 && new Relay(module, memory, settings, threads, link.batchBytes);
      return { threads, memory, relay, peers: [] };
    });
    this.hosts.forEach((one, index) => {
      for (const other of this.hosts.slice(0, index)) {
        const receivers = [one, other].map((end) => (batch) => end.relay.scatter(batch));
        const senders = linkKinds[link.kind](surroundings, receivers);
        one.peers.push({ threads: other.threads, send: senders[0] });
        other.peers.push({ threads: one.threads, send: senders[1] });
      }
    });
  }

  memoryOf(thread: number): WebAssembly.Memory {
    return this.hostOf(thread).memory;
  }

  /** Sends the other hosts what the threads of this thread's host have published. */
  relay(thread: number): void {
    const { relay, peers } = this.hostOf(thread);
    for (const { threads, send } of peers) for (let batch; (batch = relay.gather(threads));) send(batch);
  }

  close(): void {
    for (const { memory } of this.hosts) closeMemory(memory);
  }

  private hostOf(thread: number) {
    return this.hosts.find(({ threads }) => thread < threads.end);
  }
}
