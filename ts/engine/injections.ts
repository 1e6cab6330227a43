import { EventAt, Size } from "../../assembly/layout.ts";
import { attachedValues, captureValues } from "../model/attachments.ts";
import { show, TidewarpError } from "../model/errors.ts";
import { viewsOf } from "../model/field-types.ts";
import { compareKeys, type EventKey, writeKey } from "../model/order.ts";
import type { Plan } from "../model/plan.ts";
import { type EventList, EventListBuilder } from "./event-list.ts";

/** Events from outside the model, checked and kept until the next run. */
export class Injections {
  private waiting: EventListBuilder | undefined;
  private keptCount = 0;
  private readonly scratch = viewsOf(new ArrayBuffer(Size.LargestEvent));

  constructor(
    private readonly plan: Plan,
    /** How many events have been injected for each time that is still open to more. */
    readonly counts = new Map<number, number>(),
  ) {}

  /** Adds one event for each id from `first` up to `end`, all of one kind; or throws and adds none. */
  add(
    first: number,
    end: number,
    time: number,
    type: string,
    payload: unknown,
    lastCommitted: EventKey | undefined,
  ): void {
    const route = this.plan.routeTo(first, type);
    if (!(typeof time === "number" && time >= 0)) {
      throw new TidewarpError("InvalidSend", `A time must be a number from 0 on, not ${show(time)}`, { value: time });
    }
    route.codec.write(this.scratch, 0, payload);
    const data = captureValues(route, attachedValues(route, payload));
    if (time === Infinity) return;
    const key = { time: time + 0, depth: 0, sentAt: time + 0, sender: -1, sequence: this.counts.get(time) ?? 0 };
    if (lastCommitted !== undefined && compareKeys(key, lastCommitted) < 0) {
      const message = `An event injected at time ${time} would come before one that has committed at time ${lastCommitted.time}`;
      throw new TidewarpError("InvalidSend", message, { process: first, time, type, value: time });
    }
    this.waiting ??= new EventListBuilder(this.plan.eventWords);
    const attached = data.length > 0 ? { data, timer: undefined } : undefined;
    const { words } = this.scratch;
    words[EventAt.Route / 4] = route.index;
    for (let target = first; target < end; target++, key.sequence++) {
      writeKey(this.scratch, 0, key);
      words[EventAt.Target / 4] = target;
      this.waiting.add(words, 0, attached);
    }
    this.counts.set(time, key.sequence);
  }

  take(): EventList[] | undefined {
    const list = this.waiting?.finish();
    this.waiting = undefined;
    return list && [list];
  }

  /** Forgets the counts of times that are past, whenever there are twice as many as it last kept. */
  forgetBefore(time: number): void {
    if (this.counts.size <= 2 * this.keptCount) return;
    for (const past of this.counts.keys()) if (past < time) this.counts.delete(past);
    this.keptCount = this.counts.size;
  }
}
