// The nodes of one run, as their coordinator sees them: a row of threads.
import type { JobCommand } from "../engine/job.ts";
import type { Command, LaneMessage } from "../engine/protocol.ts";
import { unpackMessage } from "../engine/wire.ts";
import type { TidewarpError } from "../model/errors.ts";
import type { NatsOptions } from "./connection.ts";
import { Exchange } from "./exchange.ts";
import type { Answer, Order, Seat } from "./protocol.ts";

type Listener = (thread: number, message: LaneMessage) => void;

export class Team {
  readonly exchange: Exchange<Answer>;
  readonly threadCount: number;
  private readonly nodeCount: number;
  /** By thread. */
  private readonly members: number[];
  private listener: Listener | undefined;
  private readonly unheard: Parameters<Listener>[] = [];
  private onFinished: (() => void) | undefined;
  private closing: Promise<void> | undefined;

  constructor(nats: NatsOptions, seat: Seat) {
    this.members = seat.members.flatMap(({ first, end }, member) => new Array<number>(end - first).fill(member));
    this.threadCount = this.members.length;
    this.nodeCount = seat.members.length - 1;
    this.exchange = new Exchange<Answer>({ nats, seat }, (answer) =>
      answer === "finished" ? this.onFinished?.() : this.hear(answer.thread, unpackMessage(answer.message)),
    );
    void this.exchange.ended.then((error: TidewarpError) => {
      for (let thread = 0; thread < this.threadCount; thread++) this.hear(thread, { kind: "failure", error });
    });
  }

  /** Passes on every thread's messages, from the first, and a `failure` for each when the run ends. */
  listen(listener: Listener): void {
    this.listener = listener;
    for (const [thread, message] of this.unheard.splice(0)) listener(thread, message);
  }

  post(thread: number, command: Command | JobCommand): void {
    this.exchange.send(this.members[thread], { op: "post", thread, command });
  }

  tellAll(order: Order): void {
    for (let member = 1; member <= this.nodeCount; member++) this.exchange.send(member, order);
  }

  /** Frees the nodes. If their threads are `idle`, it waits for them to finish what the model began. */
  close(idle: boolean): Promise<void> {
    return (this.closing ??= this.dismiss(idle));
  }

  private async dismiss(idle: boolean): Promise<void> {
    if (idle) {
      let unfinished = this.nodeCount;
      const finished = new Promise<void>((resolve) => (this.onFinished = () => void (--unfinished || resolve())));
      this.exchange.hold(true);
      this.tellAll({ op: "finish" });
      await Promise.race([finished, this.exchange.ended]);
    }
    await this.exchange.leave("ended the run");
  }

  private hear(thread: number, message: LaneMessage): void {
    if (this.listener === undefined) this.unheard.push([thread, message]);
    else this.listener(thread, message);
  }
}
