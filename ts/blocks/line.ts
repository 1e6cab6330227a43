// A binary heap that can also remove an entry by its ticket. `slots` always maps each ticket to its entry's index.

import { refuse } from "../model/arguments.ts";

export interface Ticketed {
  /** Names the entry within its block. Tickets count up from 1. */
  readonly ticket: number;
  /** A higher priority goes first; within one, the earlier ticket does. */
  readonly priority: number;
}

export interface Line<Entry extends Ticketed> {
  entries: Entry[];
  slots: Map<number, number>;
  /** Whether the entry that would be served last is at the front. */
  reversed: boolean;
}

export function makeLine<Entry extends Ticketed>(reversed: boolean = false): Line<Entry> {
  return { entries: [], slots: new Map(), reversed };
}

function precedes(line: Line<Ticketed>, one: Ticketed, other: Ticketed): boolean {
  return (
    (one.priority === other.priority ? one.ticket < other.ticket : one.priority > other.priority) !== line.reversed
  );
}

function put<Entry extends Ticketed>(line: Line<Entry>, slot: number, entry: Entry): void {
  line.entries[slot] = entry;
  line.slots.set(entry.ticket, slot);
}

/** Moves the hole at `slot` up or down to where `entry` belongs, and fills it. */
function sift<Entry extends Ticketed>(line: Line<Entry>, slot: number, entry: Entry): void {
  const { entries } = line;
  while (slot > 0 && precedes(line, entry, entries[(slot - 1) >> 1])) {
    put(line, slot, entries[(slot - 1) >> 1]);
    slot = (slot - 1) >> 1;
  }
  for (let child = 2 * slot + 1; child < entries.length; child = 2 * slot + 1) {
    if (child + 1 < entries.length && precedes(line, entries[child + 1], entries[child])) child++;
    if (!precedes(line, entries[child], entry)) break;
    put(line, slot, entries[child]);
    slot = child;
  }
  put(line, slot, entry);
}

export function join<Entry extends Ticketed>(line: Line<Entry>, entry: Entry): void {
  sift(line, line.entries.length, entry);
}

export function front<Entry extends Ticketed>(line: Line<Entry>): Entry | undefined {
  return line.entries[0];
}

export function leave<Entry extends Ticketed>(line: Line<Entry>, ticket: number): Entry | undefined {
  const slot = line.slots.get(ticket);
  if (slot === undefined) return undefined;
  const entry = line.entries[slot];
  const last = line.entries.pop()!;
  line.slots.delete(ticket);
  if (slot < line.entries.length) sift(line, slot, last);
  return entry;
}

/** The line must not be empty. */
export function takeFront<Entry extends Ticketed>(line: Line<Entry>): Entry {
  return leave(line, line.entries[0].ticket)!;
}

export function requireIssued(call: string, { lastTicket }: { lastTicket: number }, ticket: number): void {
  if (!(Number.isInteger(ticket) && ticket >= 1 && ticket <= lastTicket)) {
    refuse(call, "ticket", "one that this block gave out", ticket);
  }
}
