import { EventAt } from "../../assembly/layout.ts";
import type { Views } from "./field-types.ts";

/** An event's place in the one total order of events. */
export interface EventKey {
  time: number;
  depth: number;
  sentAt: number;
  sender: number;
  sequence: number;
}

/** Negative if `a` comes first. */
export function compareKeys(a: EventKey, b: EventKey): number {
  if (a.time !== b.time) return a.time < b.time ? -1 : 1;
  if (a.depth !== b.depth) return a.depth - b.depth;
  if (a.sentAt !== b.sentAt) return a.sentAt < b.sentAt ? -1 : 1;
  return a.sender - b.sender || a.sequence - b.sequence;
}

/** The key that `init` runs under. No event has it, so `ctx.random` there shares its draws with none. */
export function initKey(id: number): EventKey {
  return { time: 0, depth: 0, sentAt: Infinity, sender: -1, sequence: id };
}

/** Reads the key of the record at word `at`. */
export function readKey({ words, doubles }: Views, at: number): EventKey {
  const time = doubles[(at + EventAt.Time / 4) >> 1];
  const rank = doubles[(at + EventAt.Rank / 4) >> 1];
  return {
    time,
    depth: rank < 0 ? -rank : 0,
    sentAt: rank < 0 ? time : rank,
    sender: words[at + EventAt.Sender / 4] - 1,
    sequence: words[at + EventAt.Sequence / 4] >>> 0,
  };
}

export function writeKey({ words, doubles }: Views, at: number, key: EventKey): void {
  doubles[(at + EventAt.Time / 4) >> 1] = key.time;
  doubles[(at + EventAt.Rank / 4) >> 1] = key.depth > 0 ? -key.depth : key.sentAt;
  words[at + EventAt.Sender / 4] = key.sender + 1;
  words[at + EventAt.Sequence / 4] = key.sequence;
}
