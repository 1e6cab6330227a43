import { type Attachments, bytesOfCopy, captureValues, checkSize } from "./attachments.ts";
import type { TimerName } from "./definition.ts";
import { TidewarpError } from "./errors.ts";
import { checkFanOut, limits } from "./limits.ts";
import { copyData, lastSize } from "./plain-data.ts";
import type { Route } from "./plan.ts";

/** Takes what a handler does besides changing its state and laying records on the desk, as it does it. */
export interface Keeper {
  readonly attachments: Attachments;
  /** The event holds this many bytes more, which makes `total`. */
  hold(bytes: number, total: number): void;
  /** Arms the timer with this handle under a name, or with 0 none. */
  setTimer(name: TimerName, handle: number): void;
  output(row: unknown, bytes: number): void;
}

/** Copies one event's payloads and outputs, holds them and its timers to their limits, and passes them to a keeper. */
export class Effects {
  private bytes = 0;
  private timerChanges = 0;
  private outputs = 0;

  constructor(private readonly keeper: Keeper) {}

  /** Call before the first effect of each event. */
  reset(): void {
    this.bytes = this.timerChanges = this.outputs = 0;
  }

  /** Returns a handle to the values of a payload's attached fields. */
  attach(route: Route, values: unknown[]): number {
    return this.add(captureValues(route, values));
  }

  /** Makes a timer of a send, which may have a handle already. Returns the timer's. */
  arm(name: TimerName, attached: number): number {
    const handle = -(attached || this.add(undefined));
    this.keeper.setTimer(name, handle);
    return handle;
  }

  disarm(name: TimerName): void {
    this.keeper.setTimer(name, 0);
  }

  /** Call when a change is complete, so that the refusal leaves nothing half done. */
  countTimerChange(): void {
    checkFanOut(++this.timerChanges, "timer changes");
  }

  output(row: unknown): void {
    const copy = checkSize(copyData(row, "output"), "An output row");
    checkFanOut(++this.outputs, "outputs");
    this.keeper.output(copy, this.hold(lastSize.bytes));
  }

  private add(data: unknown[] | undefined): number {
    return this.keeper.attachments.addCopy(data, this.hold(bytesOfCopy(data)));
  }

  /** An event has a limit of its own, because `memoryLimit` is checked only between events. */
  private hold(bytes: number): number {
    if ((this.bytes += bytes) > limits.eventBytes) {
      const message = `The payloads and outputs of one event are over the limit of ${limits.eventBytes} bytes`;
      throw new TidewarpError("InvalidSend", message);
    }
    this.keeper.hold(bytes, this.bytes);
    return bytes;
  }
}
