// The desk is the one place where this thread's host and kernel exchange records.
import { copyEvent } from "./events/record";
import { noticed } from "./host";
import { DeskAt } from "./layout";
import { reserveZeroed } from "./memory";
import { tracing } from "./thread";

/** The start of the desk, which holds the event that the host is running. */
export let current: usize = 0;

export function setUpDesk(): void {
  current = reserveZeroed(DeskAt.End);
}

export function show(event: usize): void {
  copyEvent(current + DeskAt.Shown, event);
}

/* @inline */ export function notice(kind: i32, event: usize): void {
  if (tracing) tell(kind, event);
}

function tell(kind: i32, event: usize): void {
  show(event);
  noticed(kind);
}
