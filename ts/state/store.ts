import type { HandlerContext } from "../model/context.ts";
import type { Views } from "../model/field-types.ts";
import type { Route } from "../model/plan.ts";
import type { PlainEvent, Rehearsal } from "./rehearsal.ts";
import type { Column, Table } from "./table.ts";

/** The slot of an event that cannot be undone. */
export const NO_SLOT = -1;

/** What is saved for an event counts against `memoryLimit` from this size on. Less just waits to be overwritten. */
export const LARGE_BYTES = 1024;

/** What a store may ask of the thread that it runs on. */
export interface StoreHost {
  /** The context of real runs, whose desk holds the current event. */
  readonly ctx: HandlerContext;
  readonly rehearsal: Rehearsal;
  /** 0 on one thread. */
  readonly historySlots: number;
  /** The kernel's memory, as far as it is allocated. */
  memory(): Views;
  /** The state part of a process's record starts at word `at + (id << shift)`. The kernel saves and restores it. */
  readonly stateTable: { at: number; shift: number };
  /** Returns the word at which this many zeroed words start. */
  reserve(wordCount: number): number;
  logWord(word: number): void;
  /** Asks for `commit` to be called for the current event, whose slot this is, and counts `bytes` as held until then. */
  keep(slot: number, bytes: number): void;
  /** Puts the current event off until it cannot be undone, and returns true; or returns false if it already cannot. */
  postpone(): boolean;
  /** The attached data of the current event, which must not be changed. */
  currentData(): unknown[] | undefined;
  currentEvent(): PlainEvent;
  /** The event that `undo` or `commit` is about. */
  shownEvent(): PlainEvent;
}

/**
 * Saves what undoing needs, and runs the handler on the current event, whose attached `data` it may keep. It may go on
 * through the batch. If its last act was to call `ctx.advance`, it returns what that did.
 */
export type EventRunner = (slot: number, data: unknown) => number | void;

/** Keeps the states of one kind's processes on one thread, and takes them back in time. */
export interface Store {
  /** Runs the kind's `init` for a process, whose key is on the desk. */
  init(id: number): void;
  /** Call once the processes have their first states. */
  runnerFor(route: Route): EventRunner;
  /** Present if the states are too many for the cache. Reads those of a batch, so that their misses overlap. */
  readonly fetch?: (batchSize: number) => void;
  /** Undoes the process's last event. `threw` if its handler did not finish. */
  undo(id: number, slot: number, threw: boolean): void;
  commit(id: number, slot: number): void;
  /** The process's present state, in its kind's form. */
  state(id: number): unknown;
  /** Copies of the committed states, at a pause. */
  save(ids: Uint32Array): Record<string, Column>;
  load(table: Table): void;
}
