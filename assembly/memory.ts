// Threads take whole kibibytes from the top of the shared memory, and recycle them through private free lists,
// one for each power of two. Every block of a kibibyte or more is aligned to a kibibyte.
import { outOfMemory } from "./host";
import { HeaderAt } from "./layout";

const SMALLEST_SHIFT: u32 = 6;
/** Small blocks are cut from a slab, so that threads seldom touch the shared top. */
const SLAB_SHIFT: u32 = 14;

let freeLists: usize = 0;

export function setUpMemory(): void {
  freeLists = reserveZeroed(32 * 4);
}

/** Takes memory for the rest of the run. Past the limit the run ends. */
export function reserve(bytes: u32): usize {
  const kibibytes = <u32>((<u64>bytes + 1023) >> 10);
  const first = atomic.add<u32>(HeaderAt.TopKibibytes, kibibytes);
  chargeHost(0);
  growTo(first + kibibytes);
  return first << 10;
}

export function reserveZeroed(bytes: u32): usize {
  const address = reserve(bytes);
  memory.fill(address, 0, bytes);
  return address;
}

/** Counts a change in what the host keeps for events against the same limit. */
export function chargeHost(kibibytes: i32): void {
  const host = atomic.add<i32>(HeaderAt.HostKibibytes, kibibytes) + kibibytes;
  if (atomic.load<u32>(HeaderAt.TopKibibytes) + host > load<u32>(HeaderAt.LimitKibibytes)) outOfMemory();
}

/** Makes this instance see what other threads have allocated: an engine may cache the memory's size. */
export function seeGrowth(): void {
  if (atomic.load<u32>(HeaderAt.TopKibibytes) > (<u32>memory.size()) << 6) memory.grow(0);
}

function growTo(kibibytes: u32): void {
  const pages = <i32>((kibibytes + 63) >> 6);
  if (pages <= memory.size()) return;
  const size = memory.grow(0);
  if (pages <= size || memory.grow(max(pages - size, size >> 2)) >= 0) return;
  if (memory.grow(max(pages - memory.grow(0), 0)) < 0) outOfMemory();
}

/* @inline */ function shiftFor(bytes: u32): u32 {
  return max(32 - clz(bytes - 1), SMALLEST_SHIFT);
}

export function allocate(bytes: u32): usize {
  const list = freeLists + (shiftFor(bytes) << 2);
  let block = load<usize>(list);
  if (!block) block = refill(shiftFor(bytes));
  store<usize>(list, load<usize>(block));
  return block;
}

export function free(block: usize, bytes: u32): void {
  const list = freeLists + (shiftFor(bytes) << 2);
  store<usize>(block, load<usize>(list));
  store<usize>(list, block);
}

/** Returns a chain of new blocks. */
function refill(shift: u32): usize {
  if (shift > 31) outOfMemory();
  const bytes: u32 = 1 << max(shift, SLAB_SHIFT);
  const slab = reserve(bytes);
  const step: u32 = 1 << shift;
  for (let offset: u32 = 0; offset < bytes; offset += step) {
    store<usize>(slab + offset, offset + step < bytes ? slab + offset + step : 0);
  }
  return slab;
}
