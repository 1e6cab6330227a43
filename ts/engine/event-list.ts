import { EventAt } from "../../assembly/layout.ts";
import type { TimerName } from "../model/definition.ts";

/** What a pending event has outside its record. */
export interface Attached {
  data: unknown[] | undefined;
  timer: TimerName | undefined;
}

/** Pending events in no order, as the kernel's records with no uid. An attachment there is 0, or counts from 1 in `attached`. */
export interface EventList {
  records: Int32Array;
  attached: Attached[];
}

/** What the record at word `at` of a list has attached. */
export function attachedAt({ records, attached }: EventList, at: number): Attached | undefined {
  const number = records[at + EventAt.Attachment / 4];
  return number === 0 ? undefined : attached[number - 1];
}

export class EventListBuilder {
  private records: Int32Array;
  private end = 0;
  private readonly attached: Attached[] = [];

  constructor(
    private readonly eventWords: number,
    expectedCount = 0,
  ) {
    this.records = new Int32Array(expectedCount * eventWords);
  }

  /** Adds the event whose record is at word `at`. */
  add(source: Int32Array, at: number, attached: Attached | undefined): void {
    const { eventWords, end, records: old } = this;
    if (end === old.length) (this.records = new Int32Array(2 * end + eventWords)).set(old);
    const { records } = this;
    for (let i = 0; i < eventWords; i++) records[end + i] = source[at + i];
    records[end + EventAt.Uid / 4] = 0;
    records[end + EventAt.Attachment / 4] = attached === undefined ? 0 : this.attached.push(attached);
    this.end += eventWords;
  }

  finish(): EventList {
    return { records: this.records.subarray(0, this.end), attached: this.attached };
  }
}

/** Deals events into `count` new lists, by what `listOf` gives for one word of their records. */
export function dealEvents(
  lists: readonly EventList[],
  eventWords: number,
  word: EventAt,
  listOf: Uint8Array | Uint32Array,
  count: number,
): EventList[] {
  const sizes = new Uint32Array(count);
  for (const { records } of lists)
    for (let at = word / 4; at < records.length; at += eventWords) sizes[listOf[records[at]]]++;
  const builders = Array.from(sizes, (size) => new EventListBuilder(eventWords, size));
  for (const list of lists) {
    const { records } = list;
    for (let at = 0; at < records.length; at += eventWords)
      builders[listOf[records[at + word / 4]]].add(records, at, attachedAt(list, at));
  }
  return builders.map((builder) => builder.finish());
}
