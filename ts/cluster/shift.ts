// A node's part in one run: its threads, their memory, and its exchange.
import type { Thread } from "#platform";
import { startLaneThread } from "../engine/launchers.ts";
import type { LaneMessage } from "../engine/protocol.ts";
import { packMessage, workerFailed } from "../engine/wire.ts";
import { closeMemory, type MemorySpec, openMemory } from "../kernel/memory.ts";
import { TidewarpError } from "../model/errors.ts";
import type { AnyModel } from "../model/model.ts";
import { resolveParams } from "../model/params.ts";
import type { NatsOptions } from "./connection.ts";
import { Exchange } from "./exchange.ts";
import type { Member, Order, Seat } from "./protocol.ts";

/** At first, lanes tell their status far more often than progress is shown. */
const STATUS_MILLISECONDS = 100;

export class Shift {
  readonly exchange: Exchange<Order>;
  /** Resolves to why the run ended, once the node is free. */
  readonly ended: Promise<TidewarpError>;
  private readonly own: Member;
  private readonly threads: Thread[] = [];
  private memory: WebAssembly.Memory | undefined;
  private finishing = false;

  constructor(
    model: AnyModel,
    private readonly module: WebAssembly.Module,
    nats: NatsOptions,
    private readonly seat: Seat,
  ) {
    this.own = seat.members[seat.self];
    this.exchange = new Exchange<Order>({ nats, seat }, (order) => this.obey(order));
    this.ended = this.exchange.ended.then(async (reason) => {
      await this.endThreads(false);
      if (this.memory !== undefined) closeMemory(this.memory);
      return reason;
    });
    for (let thread = this.own.first; thread < this.own.end; thread++)
      this.threads.push(startLaneThread(model, undefined, this.forwarder(thread)));
  }

  private obey(order: Order): void {
    if (order.op === "post") this.threads[order.thread - this.own.first].post(order.command);
    else if (order.op === "launch") this.launch(order);
    else void this.endThreads(true).then(() => this.exchange.send(0, "finished"));
  }

  private launch(order: Extract<Order, { op: "launch" }>): void {
    const { module, own } = this;
    const { params, ...kernelSettings } = order.settings;
    const settings = { ...kernelSettings, params: resolveParams(params) };
    const memory = (this.memory = openMemory({ ...order.spec, ids: this.idsHere(order.spec) }));
    if (this.seat.members.length > 2) this.exchange.relay(module, memory, kernelSettings);
    // A round takes too long to spin through, and the exchange needs the core.
    for (const [rank, thread] of this.threads.entries())
      thread.post({ op: "open", thread: own.first + rank, settings, module, memory, spins: 0 });
  }

  /** From this node's first process to its last. */
  private idsHere({ owners }: MemorySpec): MemorySpec["ids"] {
    const isHere = (thread: number): boolean => thread >= this.own.first && thread < this.own.end;
    return { first: Math.max(owners.findIndex(isHere), 0), end: owners.findLastIndex(isHere) + 1 };
  }

  private forwarder(thread: number): (message: LaneMessage) => void {
    let nextStatus = 0;
    return (message) => {
      if (this.finishing || (message.kind === "status" && performance.now() < nextStatus)) return;
      if (message.kind === "status") nextStatus = performance.now() + STATUS_MILLISECONDS;
      if (message.kind === "failure") message = { kind: "failure", error: this.naming(message.error) };
      this.exchange.send(0, { thread, message: packMessage(message) });
    };
  }

  private naming(thrown: unknown): TidewarpError {
    const error = workerFailed("A thread failed", thrown);
    return new TidewarpError(error.code, `${this.own.title}: ${error.message}`, { ...error });
  }

  private endThreads(idle: boolean): Promise<unknown> {
    this.finishing = true;
    return Promise.all(this.threads.map((thread) => thread.end(idle)));
  }
}
