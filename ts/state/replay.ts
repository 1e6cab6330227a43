import type { HandlerContext } from "../model/context.ts";
import { type EventLog, NONE } from "./event-log.ts";
import type { Rehearsal } from "./rehearsal.ts";

/** A copy of a process's state and the events that it has run since, from which its later states can be rebuilt. */
export class Replay {
  length = 0;
  /** Places in the log. They mean nothing while there are no events. */
  private first = NONE;
  private last = NONE;

  constructor(
    private readonly log: EventLog,
    public base: unknown,
    /** How many events may follow before it is time for another copy. */
    public interval: number,
  ) {}

  /** Adds the current event. */
  push(ctx: HandlerContext, data: unknown[] | undefined): void {
    this.last = this.log.add(this.length === 0 ? NONE : this.last, ctx, data);
    if (this.length++ === 0) this.first = this.last;
  }

  pop(): void {
    const { last } = this;
    this.length--;
    this.last = this.log.earlier(last);
    this.log.remove(last, last);
  }

  /** Forgets the first event, which the caller has applied to `base`. */
  shift(): void {
    const { first } = this;
    this.length--;
    this.first = this.log.later(first);
    this.log.remove(first, first);
  }

  /** Lets go of everything, for no rollback will reach here. */
  retire(): void {
    if (this.length > 0) this.log.remove(this.first, this.last);
    this.length = 0;
    this.base = undefined;
  }

  /** Runs the events silently on `state`, which is a copy of `base`. */
  rebuild(rehearsal: Rehearsal, state: unknown): unknown {
    for (let left = this.length, place = this.first; left > 0; left--, place = this.log.later(place))
      state = rehearsal.replay(this.log.read(place, rehearsal), state);
    return state;
  }
}
