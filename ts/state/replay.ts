import { EventAt } from "../../assembly/layout.ts";
import type { HandlerContext } from "../model/context.ts";
import { type PlainEvent, readEvent, type Rehearsal } from "./rehearsal.ts";

/** A copy of a process's state and the events that it has run since, from which its later states can be rebuilt. */
export class Replay {
  length = 0;
  /** The events as raw records, which cost the garbage collector nothing. */
  private words: number[] = [];
  /** Their attached data, each found by its record's attachment, counted from 1. */
  private data: unknown[][] = [];
  /** How many events have been taken off the front and still lie in `words`. */
  private dropped = 0;

  constructor(
    public base: unknown,
    /** How many events may follow before it is time for another copy. */
    public interval: number,
  ) {}

  /** Adds the event on the desk. */
  push(ctx: HandlerContext, data: unknown[] | undefined): void {
    const { eventWords } = ctx.plan;
    const { words } = this;
    const at = (this.dropped + this.length++) * eventWords;
    for (let i = 0; i < eventWords; i++) words[at + i] = ctx.words[ctx.at + i];
    words[at + EventAt.Attachment / 4] = data === undefined ? 0 : this.data.push(data);
  }

  pop(eventWords: number): void {
    if (this.words[(this.dropped + --this.length) * eventWords + EventAt.Attachment / 4] !== 0) this.data.pop();
  }

  /** Forgets the first event, which the caller has applied to `base`. */
  shift(eventWords: number): void {
    if (++this.dropped < --this.length) return;
    const { words, data } = this;
    const from = this.dropped * eventWords;
    this.dropped = 0;
    this.data = data.length > 0 ? [] : data;
    for (let at = 0; at < this.length * eventWords; at++) {
      const word = words[from + at];
      words[at] = word !== 0 && at % eventWords === EventAt.Attachment / 4 ? this.data.push(data[word - 1]) : word;
    }
  }

  /** Lets go of everything, for no rollback will reach here. */
  retire(): void {
    this.base = undefined;
    this.words = [];
    this.data = [];
  }

  /** Runs the events silently on `state`, which is a copy of `base`. */
  rebuild(rehearsal: Rehearsal, state: unknown): unknown {
    for (let index = 0; index < this.length; index++) state = rehearsal.replay(this.eventAt(rehearsal, index), state);
    return state;
  }

  private eventAt({ ctx, plan }: Rehearsal, index: number): PlainEvent {
    const at = (this.dropped + index) * plan.eventWords;
    for (let i = 0; i < plan.eventWords; i++) ctx.words[i] = this.words[at + i];
    const reference = ctx.words[EventAt.Attachment / 4];
    return readEvent(plan, ctx, 0, reference === 0 ? undefined : this.data[reference - 1]);
  }
}
