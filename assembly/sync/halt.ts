// An event that stops the run or throws is a halt. It counts only if it commits: its thread runs nothing after it and
// reports its key, and the run pauses when that report is the least. A thread has at most one, its earliest.
import { copyKey, KEY_BYTES } from "../events/record";
import { reserve } from "../memory";

export let halted: bool = false;
export let haltKey: usize = 0;

export function setUpHalt(): void {
  haltKey = reserve(KEY_BYTES);
}

export function setHalt(event: usize): void {
  halted = true;
  copyKey(haltKey, event);
}

export function clearHalt(): void {
  halted = false;
}
