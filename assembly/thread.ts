// What this instance knows of itself and of the run. Instances share one memory, so only globals are private:
// no file of the kernel may use AssemblyScript's allocator or static data.
import { broken } from "./host";
import { EventAt, HeaderAt, ProcessAt } from "./layout";

export let self: u32 = 0;
export let threadCount: u32 = 0;
export let eventBytes: u32 = 0;
export let processBytes: u32 = 0;
/** Whether the host wants a notice of every step. */
export let tracing: bool = false;
let processShift: u32 = 0;
let processes: usize = 0;
let owners: usize = 0;

export function setUpThread(thread: u32, trace: bool): void {
  self = thread;
  tracing = trace;
  threadCount = load<u32>(HeaderAt.ThreadCount);
  eventBytes = load<u32>(HeaderAt.EventBytes);
  processBytes = load<u32>(HeaderAt.ProcessBytes);
  processShift = load<u32>(HeaderAt.ProcessShift);
  processes = load<u32>(HeaderAt.Processes) - (load<u32>(HeaderAt.FirstProcess) << processShift);
  owners = load<u32>(HeaderAt.Owners);
}

/* @inline */ export function processAt(id: u32): usize {
  return processes + (id << processShift);
}

/** Moves a process's clock to one of its events. */
/* @inline */ export function setClock(process: usize, event: usize): void {
  const time = load<u64>(event, EventAt.Time);
  if (time == load<u64>(process, ProcessAt.Clock)) return;
  store<u64>(process, time, ProcessAt.Clock);
  store<u32>(process, 0, ProcessAt.Sequence);
}

/* @inline */ export function ownerOf(id: u32): u32 {
  return load<u8>(owners + id);
}

/* @inline */ export function check(holds: bool, invariant: i32): void {
  if (!holds) broken(invariant);
}
