import { EventAt } from "../../assembly/layout.ts";
import type { HandlerContext } from "../model/context.ts";
import { type PlainEvent, readEvent, type Rehearsal } from "./rehearsal.ts";

/** The place of no event. */
export const NONE = 0;
/** Where a logged record keeps the places of its neighbours. Replay needs neither of the words that they overwrite. */
const EARLIER = EventAt.Uid / 4;
const LATER = EventAt.Attachment / 4;

/** The events of all of a store's replays, as lists of raw records in one array, which costs the garbage collector nothing. */
export class EventLog {
  private words = new Int32Array(0);
  /** By place: the attached data. */
  private readonly data = new Map<number, unknown[]>();
  private top: number;
  private free = NONE;

  constructor(private readonly eventWords: number) {
    this.top = eventWords;
  }

  /** Adds the current event after the one at `last`, and returns its place. */
  add(last: number, ctx: HandlerContext, data: unknown[] | undefined): number {
    const { eventWords } = this;
    const place = this.free === NONE ? this.extend() : this.free;
    const { words } = this;
    this.free = this.free === NONE ? NONE : words[place + LATER];
    for (let i = 0, source = ctx.words, at = ctx.at; i < eventWords; i++) words[place + i] = source[at + i];
    words[place + EARLIER] = last;
    words[last + LATER] = place;
    if (data !== undefined) this.data.set(place, data);
    return place;
  }

  earlier(place: number): number {
    return this.words[place + EARLIER];
  }

  later(place: number): number {
    return this.words[place + LATER];
  }

  /** Frees the events of a list from `first` to `last`. */
  remove(first: number, last: number): void {
    for (let place = first; this.data.size > 0; place = this.later(place)) {
      this.data.delete(place);
      if (place === last) break;
    }
    this.words[last + LATER] = this.free;
    this.free = first;
  }

  read(place: number, { ctx, plan }: Rehearsal): PlainEvent {
    for (let i = 0; i < this.eventWords; i++) ctx.words[i] = this.words[place + i];
    return readEvent(plan, ctx, 0, this.data.get(place));
  }

  private extend(): number {
    const place = this.top;
    if ((this.top += this.eventWords) > this.words.length) {
      const larger = new Int32Array(2 * this.top);
      larger.set(this.words);
      this.words = larger;
    }
    return place;
  }
}
