import { Attachments } from "../model/attachments.ts";
import type { TimerName } from "../model/definition.ts";
import type { Keeper } from "../model/effects.ts";

/** Only writes down what one run of a handler does. */
export class Notes implements Keeper {
  readonly attachments = new Attachments();
  timerChanges: [name: TimerName, handle: number][] | undefined = undefined;
  outputs: unknown[] | undefined = undefined;

  clear(): void {
    this.attachments.clear();
    this.timerChanges = this.outputs = undefined;
  }

  hold(): void {}

  setTimer(name: TimerName, handle: number): void {
    (this.timerChanges ??= []).push([name, handle]);
  }

  output(row: unknown): void {
    (this.outputs ??= []).push(row);
  }
}
