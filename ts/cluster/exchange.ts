// A member's connection for one run lives on a thread of its own. There it goes on answering, and relaying records,
// while the calling thread is busy with outputs, a large checkpoint or the program's own work.
import type { Worker } from "node:worker_threads";
import type { KernelSettings } from "../kernel/kernel.ts";
import { messageOf, TidewarpError } from "../model/errors.ts";
import { startWorker } from "../platform/node.ts";
import { clusterFailed, type NatsOptions } from "./connection.ts";
import { type Answer, decode, encode, type Farewell, type Order, type Seat } from "./protocol.ts";

export interface ExchangeSetup {
  nats: NatsOptions;
  seat: Seat;
}

export type ExchangeCommand =
  | { op: "send"; to: number; bytes: Uint8Array }
  | { op: "relay"; module: WebAssembly.Module; memory: WebAssembly.Memory; settings: KernelSettings }
  | { op: "leave"; farewell: Farewell };

export type ExchangeNews =
  { kind: "ready" } | { kind: "message"; from: number; bytes: Uint8Array } | { kind: "ended"; farewell: Farewell };

export class Exchange<Incoming extends Order | Answer> {
  /** Resolves when it hears the other members, or else to why it never will. */
  readonly ready: Promise<TidewarpError | undefined>;
  /** Resolves to why the run ended, once the thread has. */
  readonly ended: Promise<TidewarpError>;
  private readonly worker: Worker;
  private readonly title: string;
  private leaving = false;

  constructor(setup: ExchangeSetup, hear: (message: Incoming) => void) {
    const worker = (this.worker = startWorker(new URL("./exchange-thread.js", import.meta.url), setup));
    this.title = setup.seat.members[setup.seat.self].title;
    let reason: TidewarpError | undefined;
    worker.on("error", (cause) => (reason ??= clusterFailed(messageOf(cause), cause)));
    this.ended = new Promise((resolve) =>
      worker.on("exit", () => resolve(reason ?? clusterFailed(`${this.title} lost the thread of its connection`))),
    );
    this.ready = new Promise((resolve) => {
      void this.ended.then(resolve);
      worker.on("message", (news: ExchangeNews) => {
        if (news.kind === "ready") resolve(undefined);
        else if (news.kind === "message") this.guard(() => hear(decode<Incoming>(news.bytes)));
        else {
          reason = new TidewarpError(news.farewell.code, news.farewell.message);
          void worker.terminate();
        }
      });
    });
  }

  send(to: number, message: Order | Answer): void {
    this.guard(() => {
      const bytes = encode(message);
      this.worker.postMessage({ op: "send", to, bytes } satisfies ExchangeCommand);
    });
  }

  /** Starts to carry the records of the threads in `memory`. */
  relay(module: WebAssembly.Module, memory: WebAssembly.Memory, settings: KernelSettings): void {
    this.worker.postMessage({ op: "relay", module, memory, settings } satisfies ExchangeCommand);
  }

  /** Whether it keeps the program alive. */
  hold(held: boolean): void {
    if (held || this.leaving) this.worker.ref();
    else this.worker.unref();
  }

  /** Ends the run for all members. `what` completes a sentence about this one. */
  async leave(what: string, code: Farewell["code"] = "ClusterFailed"): Promise<void> {
    this.leaving = true;
    this.hold(true);
    const farewell = { code, message: `${this.title} ${what}`.slice(0, 500) };
    this.worker.postMessage({ op: "leave", farewell } satisfies ExchangeCommand);
    await this.ended;
  }

  private guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      void this.leave(`failed: ${messageOf(error)}`, error instanceof TidewarpError ? error.code : undefined);
    }
  }
}
