// One end of an ordered, lossless stream of messages over a carrier that may lose, delay, repeat or reorder frames.
//
//   0        8          16      17
//   | number | expected | flags | part of a message …
//
// - Frames with data are numbered from 0. A bare frame holds the number that the next one will have, which shows the
//   loss of a last frame. `expected` acknowledges all of the other end's frames below it.
// - Unacknowledged frames never exceed the credit, and are sent again only when the other end asks. So a receiver that
//   stalls has no more than the credit, and a bare frame a tick, waiting for it in the carrier.
// - There is no clock here: the owner calls `tick`.

const HEADER_BYTES = 17;

const enum Flag {
  Data = 1,
  EndsMessage = 2,
  /** The sender has seen a gap, and wants all from `expected` on again. */
  Resend = 4,
  /** The sender wants a frame back: it has heard nothing yet, or lacks an acknowledgement. */
  Answer = 8,
}

export interface ChannelLimits {
  /** The largest frame that the carrier takes: more than 17, and at most half the credit. */
  frameBytes: number;
  /** What may be unacknowledged. Both ends must have the same. */
  creditBytes: number;
}

export class Channel {
  /** Ticks since the last frame came. */
  silentTicks = 0;
  resentFrames = 0;
  heard = false;
  private readonly waiting: Uint8Array[] = [];
  private readonly unacknowledged: Uint8Array[] = [];
  private unacknowledgedBytes = 0;
  private nextNumber = 0;
  private expected = 0;
  private readonly early = new Map<number, Uint8Array>();
  private parts: Uint8Array[] = [];
  /** What has come since this end last told `expected`. */
  private owedBytes = 0;
  /** One gap is asked for once a tick, and one request is served once a tick. */
  private askedFrom = -1;
  private resentFrom = -1;

  constructor(
    private readonly limits: ChannelLimits,
    /** Must not call back into the channel, or change the frame. */
    private readonly transmit: (frame: Uint8Array) => void,
    /** Gets each message once, in order, in a buffer of its own. */
    private readonly deliver: (message: Uint8Array<ArrayBuffer>) => void,
  ) {}

  /** Whether messages wait for credit. It can turn false only in `receive`. */
  get congested(): boolean {
    return this.waiting.length > 0;
  }

  /** Takes a message of any size, which must not change afterwards. */
  send(message: Uint8Array): void {
    this.waiting.push(message);
    this.pump();
  }

  /** Takes a frame from the other end, which must not change afterwards. */
  receive(frame: Uint8Array): void {
    const header = new DataView(frame.buffer, frame.byteOffset, HEADER_BYTES);
    const number = header.getFloat64(0, true);
    const acknowledged = header.getFloat64(8, true);
    const flags = header.getUint8(16);
    this.heard = true;
    this.silentTicks = 0;
    const count = acknowledged - (this.nextNumber - this.unacknowledged.length);
    for (const { length } of this.unacknowledged.splice(0, count)) this.unacknowledgedBytes -= length;
    if (flags & Flag.Resend && acknowledged > this.resentFrom) this.resend(acknowledged);
    if (flags & Flag.Data && number >= this.expected) this.early.set(number, frame);
    this.takeInOrder();
    this.pump();
    if (number > this.expected && this.askedFrom !== this.expected) {
      this.askedFrom = this.expected;
      this.transmit(this.frame(Flag.Resend));
    } else if (flags & Flag.Answer || this.owedBytes >= this.limits.creditBytes / 4) this.greet();
  }

  /** Call now and then. A lost frame that no other follows is made good after a tick. */
  tick(): void {
    this.silentTicks++;
    this.askedFrom = this.resentFrom = -1;
    if (!this.heard || this.unacknowledged.length > 0) this.transmit(this.frame(Flag.Answer));
  }

  /** Shows the other end that this one is there. */
  greet(): void {
    this.transmit(this.frame(this.heard ? 0 : Flag.Answer));
  }

  private pump(): void {
    const { frameBytes, creditBytes } = this.limits;
    while (this.heard && this.waiting.length > 0 && this.unacknowledgedBytes + frameBytes <= creditBytes) {
      const message = this.waiting[0];
      const part = message.subarray(0, frameBytes - HEADER_BYTES);
      const ends = part.length === message.length;
      if (ends) this.waiting.shift();
      else this.waiting[0] = message.subarray(part.length);
      const frame = this.frame(ends ? Flag.Data | Flag.EndsMessage : Flag.Data, part);
      this.nextNumber++;
      this.unacknowledged.push(frame);
      this.unacknowledgedBytes += frame.length;
      this.transmit(frame);
    }
  }

  private resend(from: number): void {
    this.resentFrom = from;
    this.resentFrames += this.unacknowledged.length;
    for (const frame of this.unacknowledged) this.transmit(frame);
  }

  private takeInOrder(): void {
    for (let frame; (frame = this.early.get(this.expected));) {
      this.early.delete(this.expected++);
      this.owedBytes += frame.length;
      this.parts.push(frame.subarray(HEADER_BYTES));
      if (!(frame[16] & Flag.EndsMessage)) continue;
      const message = new Uint8Array(this.parts.reduce((sum, { length }) => sum + length, 0));
      this.parts.reduce((at, part) => (message.set(part, at), at + part.length), 0);
      this.parts = [];
      this.deliver(message);
    }
  }

  private frame(flags: number, part?: Uint8Array): Uint8Array {
    const frame = new Uint8Array(HEADER_BYTES + (part?.length ?? 0));
    const header = new DataView(frame.buffer);
    header.setFloat64(0, this.nextNumber, true);
    header.setFloat64(8, this.expected, true);
    header.setUint8(16, flags);
    if (part !== undefined) frame.set(part, HEADER_BYTES);
    this.owedBytes = 0;
    return frame;
  }
}
