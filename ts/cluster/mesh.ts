// One member's channels to all the others of a run, over NATS. The run ends for all when one leaves or falls silent.
import type { NatsConnection } from "@nats-io/transport-node";
import { messageOf, TidewarpError } from "../model/errors.ts";
import { Channel } from "./channel.ts";
import { type Farewell, readJson, type Seat, subjects } from "./protocol.ts";

const TICK_MILLISECONDS = 50;
/** Greetings in the time that a member may be silent. */
const GREETINGS = 10;
/** What a member that has not been heard yet gets on top, to start its thread and connect. */
const STARTING_TICKS = 10_000 / TICK_MILLISECONDS;
/** What all channels together may have waiting for one member: half of what a server holds for a client by default. */
const INBOUND_BYTES = 32 * 2 ** 20;

export interface MeshListener {
  message(from: number, bytes: Uint8Array<ArrayBuffer>): void;
  /** A channel that was congested is so no more. */
  drained(): void;
  ended(farewell: Farewell): void;
}

export class Mesh {
  /** By member. */
  readonly channels = new Map<number, Channel>();
  readonly frameBytes: number;
  private readonly patienceTicks: number;
  private ticks = 0;
  private serverAnsweredAt = 0;
  private over = false;

  constructor(
    private readonly connection: NatsConnection,
    private readonly server: string,
    private readonly seat: Seat,
    private readonly listener: MeshListener,
  ) {
    const { run, members, self } = seat;
    const creditBytes = Math.floor(INBOUND_BYTES / Math.max(members.length, 8));
    const frameBytes = (this.frameBytes = Math.min(connection.info!.max_payload, creditBytes >>> 2));
    this.patienceTicks = (1000 * seat.silenceSeconds) / TICK_MILLISECONDS;
    for (let peer = 0; peer < members.length; peer++) {
      if (peer === self) continue;
      const outward = subjects.frames(run, peer, self);
      const channel = new Channel(
        { frameBytes, creditBytes },
        (frame) => this.guard(() => connection.publish(outward, frame)),
        (message) => listener.message(peer, message),
      );
      this.channels.set(peer, channel);
      connection.subscribe(subjects.frames(run, self, peer), {
        callback: (error, message) => void (error ?? this.guard(() => this.receive(channel, message.data))),
      });
      channel.greet();
    }
    connection.subscribe(subjects.farewell(run), {
      callback: (error, message) => void (error ?? this.end(readJson<Farewell>(message))),
    });
    setInterval(() => this.tick(), TICK_MILLISECONDS);
  }

  /** Ends the run for every member. One that misses this ends it by silence. */
  leave(farewell: Farewell): void {
    if (!this.over && !this.connection.isClosed())
      this.connection.publish(subjects.farewell(this.seat.run), JSON.stringify(farewell));
    this.end(farewell);
  }

  /** Leaves because of something that this member threw. */
  fail(error: unknown): void {
    const code = error instanceof TidewarpError ? error.code : "ClusterFailed";
    this.leave({ code, message: `${this.seat.members[this.seat.self].title} failed: ${messageOf(error)}` });
  }

  /** The client swallows what a subscriber throws. */
  private guard(work: () => void): void {
    try {
      if (!this.over) work();
    } catch (error) {
      this.fail(error);
    }
  }

  private end(farewell: Farewell | undefined): void {
    if (this.over || farewell === undefined) return;
    this.over = true;
    this.listener.ended(farewell);
  }

  private receive(channel: Channel, frame: Uint8Array): void {
    const { congested } = channel;
    channel.receive(frame);
    if (congested && !channel.congested) this.listener.drained();
  }

  /** Silence is counted in ticks, so a member that was itself held up blames no other. */
  private tick(): void {
    const greeting = ++this.ticks % Math.ceil(this.patienceTicks / GREETINGS) === 0;
    if (greeting) this.pingServer();
    for (const [peer, channel] of this.channels) {
      channel.tick();
      if (greeting) channel.greet();
      if (channel.silentTicks > this.patienceTicks + (channel.heard ? 0 : STARTING_TICKS))
        return this.leave({ code: "ClusterFailed", message: this.explainSilence(peer) });
    }
  }

  private pingServer(): void {
    this.connection.flush().then(
      () => (this.serverAnsweredAt = this.ticks),
      () => {},
    );
  }

  private explainSilence(peer: number): string {
    const { members, self, silenceSeconds } = this.seat;
    return this.ticks - this.serverAnsweredAt > this.patienceTicks / 2
      ? `${members[self].title} lost the ${this.server} for ${silenceSeconds} s: the server is down, or the link is cut`
      : `${members[peer].title} was silent for ${silenceSeconds} s: it has ended, or its link is cut`;
  }
}
