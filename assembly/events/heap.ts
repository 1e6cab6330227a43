import { allocate, free, reserveZeroed } from "../memory";
import { beforeAtOneTime, timeBitsOf } from "./record";

/** An entry is the bits of an item's time, then its address. */
const ENTRY_SHIFT: u32 = 4;

/* @inline */ function precedes(time: u64, item: usize, otherTime: u64, other: usize): bool {
  return time < otherTime || (time == otherTime && beforeAtOneTime(item, other));
}

/** A binary heap of items that start with an order key. It doubles when it is full. */
@unmanaged
export class Heap {
  size: u32;
  private capacity: u32;
  /** Counted from 1. */
  private entries: usize;

  static make(): Heap {
    return changetype<Heap>(reserveZeroed(offsetof<Heap>()));
  }

  /* @inline */ get first(): usize {
    return load<usize>(this.entries, 8 + (1 << ENTRY_SHIFT));
  }

  push(item: usize): void {
    if (this.size + 1 >= this.capacity) this.grow();
    this.rise(++this.size, timeBitsOf(item), item);
  }

  /** Sinks the hole to a leaf without looking at the last item, which nearly always belongs there. */
  dropFirst(): void {
    const entries = this.entries;
    const size = this.size--;
    if (size == 1) return;
    let hole: u32 = 1;
    for (let child: u32 = 2; child < size; child = hole << 1) {
      const left = entries + (child << ENTRY_SHIFT);
      const leftTime = load<u64>(left);
      const rightTime = load<u64>(left, 16);
      hole =
        child +
        u32(
          leftTime != rightTime ? rightTime < leftTime : beforeAtOneTime(load<usize>(left, 24), load<usize>(left, 8)),
        );
      const chosen = entries + (hole << ENTRY_SHIFT);
      this.put(child >> 1, load<u64>(chosen), load<usize>(chosen, 8));
    }
    const last = entries + (size << ENTRY_SHIFT);
    if (hole < size) this.rise(hole, load<u64>(last), load<usize>(last, 8));
  }

  /** Removes some item in constant time. */
  takeAny(): usize {
    return load<usize>(this.entries + (this.size-- << ENTRY_SHIFT), 8);
  }

  /* @inline */ private rise(hole: u32, time: u64, item: usize): void {
    for (; hole > 1; hole >>= 1) {
      const parent = this.entries + ((hole >> 1) << ENTRY_SHIFT);
      if (!precedes(time, item, load<u64>(parent), load<usize>(parent, 8))) break;
      this.put(hole, load<u64>(parent), load<usize>(parent, 8));
    }
    this.put(hole, time, item);
  }

  /* @inline */ private put(index: u32, time: u64, item: usize): void {
    const entry = this.entries + (index << ENTRY_SHIFT);
    store<u64>(entry, time);
    store<usize>(entry, item, 8);
  }

  private grow(): void {
    const bytes = this.capacity << ENTRY_SHIFT;
    this.capacity = max(this.capacity << 1, 64);
    const entries = allocate(this.capacity << ENTRY_SHIFT);
    memory.copy(entries, this.entries, bytes);
    if (bytes) free(this.entries, bytes);
    this.entries = entries;
  }
}
