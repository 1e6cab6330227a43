import type { Journal, TimerName } from "./definition.ts";
import { TidewarpError } from "./errors.ts";
import { limits } from "./limits.ts";
import { copyData, copyItems, lastSize } from "./plain-data.ts";
import type { Route } from "./plan.ts";

/** The part of an event that does not travel in its record. */
export class Attachment {
  /** Of a timer: whether it is the one armed under its name, and whether an undo may yet make it so. */
  armed = false;
  mayReturn = false;
  /** The record of a timer that has left the queue while it may return. */
  dropped: number[] | undefined = undefined;

  constructor(
    /** The values of the payload's attached fields. */
    readonly data: unknown[] | undefined,
    readonly bytes: number,
    readonly fitsJson: boolean,
    /** The name of the timer, if the event is one. */
    readonly timer: TimerName | undefined,
  ) {}
}

/** Arms a timer, or disarms it if there is no attachment. */
export interface TimerChange {
  name: TimerName;
  attachment: Attachment | undefined;
}

/** What a handler destroyed, for its inverse. */
export class JournalEntries implements Journal {
  readonly values: unknown[] = [];

  push(value: unknown): void {
    this.values.push(value);
  }

  pop<T>(): T {
    if (this.values.length > 0) return this.values.pop() as T;
    throw new TidewarpError("Divergence", "An inverse popped more from ctx.journal than its handler pushed");
  }
}

/** Everything one run of a handler did besides changing its state and laying records on the desk. */
export class Effects {
  /** Earlier deskfuls of sends. */
  spilled: Int32Array[] | undefined = undefined;
  /** A record on the desk refers to one of these by its index plus one. */
  attachments: Attachment[] | undefined = undefined;
  timerChanges: TimerChange[] | undefined = undefined;
  outputs: unknown[] | undefined = undefined;
  outputBytes = 0;
  stopped = false;
  journalEntries: JournalEntries | undefined = undefined;
  private spilledSends = 0;
  private attachedBytes = 0;

  get journal(): JournalEntries {
    return (this.journalEntries ??= new JournalEntries());
  }

  spill(deskful: Int32Array, sendCount: number): void {
    (this.spilled ??= []).push(deskful);
    this.spilledSends += sendCount;
    this.checkSends(1);
  }

  /** Refuses the event if these sends and the spilled ones are too many. */
  checkSends(sendCount: number): void {
    checkFanOut(this.spilledSends + sendCount, "sends");
  }

  attach(route: Route, payload: unknown, timer: TimerName | undefined): number {
    const attachment = captureAttachment(route, payload, timer);
    this.attachedBytes += attachment.bytes;
    this.checkTotal();
    if (timer !== undefined) this.changeTimer({ name: timer, attachment });
    if (this.attachments === undefined) return (this.attachments = [attachment]).length;
    return this.attachments.push(attachment);
  }

  disarm(name: TimerName): void {
    this.changeTimer({ name, attachment: undefined });
  }

  output(row: unknown): void {
    const copy = copyData(row, "output");
    this.outputBytes += checkSize("An output row");
    this.checkTotal();
    if (this.outputs === undefined) this.outputs = [copy];
    else checkFanOut(this.outputs.push(copy), "outputs");
  }

  /** `memoryLimit` hears of these bytes only when the handler has returned. */
  private checkTotal(): void {
    if (this.attachedBytes + this.outputBytes <= limits.eventBytes) return;
    const message = `The payloads and outputs of one event are over the limit of ${limits.eventBytes} bytes`;
    throw new TidewarpError("InvalidSend", message);
  }

  private changeTimer(change: TimerChange): void {
    if (this.timerChanges === undefined) this.timerChanges = [change];
    else checkFanOut(this.timerChanges.push(change), "timer changes");
  }
}

/** Copies the attached fields out of a payload. */
export function captureAttachment(route: Route, payload: unknown, timer: TimerName | undefined): Attachment {
  const names = route.codec.attached;
  if (names.length === 0) return new Attachment(undefined, 64, true, timer);
  const values = new Array(names.length);
  for (let i = 0; i < names.length; i++) values[i] = (payload as Record<string, unknown>)[names[i]];
  try {
    return new Attachment(copyItems(values, "payload"), 64 + checkSize("A payload"), lastSize.fitsJson, timer);
  } catch (thrown) {
    // The same fault again, with the field's name in its path.
    names.forEach((name, index) => copyData(values[index], `${route.type}.${name}`));
    throw thrown;
  }
}

function checkSize(what: string): number {
  if (lastSize.bytes <= limits.payloadBytes) return lastSize.bytes;
  throw new TidewarpError(
    "InvalidSend",
    `${what} of about ${lastSize.bytes} bytes is over the limit of ${limits.payloadBytes}`,
  );
}

function checkFanOut(count: number, what: string): void {
  if (count > limits.fanOut)
    throw new TidewarpError("InvalidSend", `One event made over ${limits.fanOut} ${what}, which is the limit`);
}
