import { Counter } from "./layout";
import { reserveZeroed } from "./memory";

let counters: usize = 0;

export function setUpCounters(): void {
  counters = reserveZeroed(8 * (Counter.Pending + 1));
}

/* @inline */ export function count(counter: i32, amount: u32 = 1): void {
  store<u64>(counters + (counter << 3), counted(counter) + amount);
}

/* @inline */ export function counted(counter: i32): u64 {
  return load<u64>(counters + (counter << 3));
}
