// Time buckets, as a hierarchical timing wheel (Varghese and Lauck, 1987). Every record here is in a bucket after
// `cursor`. It lies on the level of the highest 12-bit digit in which its bucket's number differs from the cursor, and
// moves down when the cursor gets there. Bitmaps find the next bucket, so a gap in time costs nothing.
import { reserveZeroed } from "../memory";
import { eventBytes } from "../thread";
import { addChunk, chunkEnd, freeChunk, isFull, join } from "./chain";
import { copyEvent, timeOf } from "./record";

const DIGIT_BITS: u32 = 12;
const SLOTS: u32 = 1 << DIGIT_BITS;
const LEVELS: u32 = 6;
const TWO_TO_52: f64 = 4503599627370496;

/** The number of the bucket that was last taken. */
export let cursor: i64 = 0;
export let bucketsPerTime: f64 = 1;
let origin: f64 = 0;
/** A chain for each slot of each level; a bit for each chain in use; a bit for each word of those that has one set. */
let chains: usize = 0;
let chainBits: usize = 0;
let wordBits: usize = 0;

export function setUpWheel(): void {
  chains = reserveZeroed(LEVELS * SLOTS * 4);
  chainBits = reserveZeroed((LEVELS * SLOTS) / 8);
  wordBits = reserveZeroed(LEVELS * 8);
  anchor(0, 1);
}

/** Gives an empty wheel a new start and a new width. */
export function anchor(time: f64, perTime: f64): void {
  origin = time;
  bucketsPerTime = perTime;
  cursor = reinterpret<i64>(TWO_TO_52);
}

/** Never falls as `time` grows. From 2^52 on, doubles are whole numbers and their bits count them. */
/* @inline */ export function bucketOf(time: f64): i64 {
  return reinterpret<i64>((time - origin) * bucketsPerTime + (TWO_TO_52 + 1));
}

/** Makes room for a record in a bucket after the cursor. */
/* @inline */ export function placeIn(bucket: i64): usize {
  const slot = <u64>(bucket ^ cursor) < SLOTS ? (<u32>bucket) & (SLOTS - 1) : upperSlot(bucket);
  let chain = load<usize>(chains + (slot << 2));
  if (isFull(chain)) chain = openChunk(slot, chain);
  chain -= eventBytes;
  store<usize>(chains + (slot << 2), chain);
  return chain;
}

/* @inline */ function upperSlot(bucket: i64): u32 {
  const level = (63 - <u32>clz(bucket ^ cursor)) / DIGIT_BITS;
  return level * SLOTS + ((<u32>(bucket >> (level * DIGIT_BITS))) & (SLOTS - 1));
}

function openChunk(slot: u32, chain: usize): usize {
  setBit(chainBits, slot);
  setBit(wordBits, slot >> 6);
  return addChunk(chain);
}

/** Moves the cursor to the next bucket that has records and returns their chain, or 0 if there is none. */
export function takeBucket(): usize {
  let slot = firstSlot();
  while (slot >= <i32>SLOTS) {
    const shift = <i64>(((<u32>slot) >> DIGIT_BITS) * DIGIT_BITS);
    cursor = (((cursor >> shift) & ~(<i64>SLOTS - 1)) | (slot & (SLOTS - 1))) << shift;
    // The group's first bucket is the cursor itself, and slot 0 of the lowest level is free for it.
    for (let chain = takeChain(slot); chain; chain = freeChunk(chain)) {
      for (let event = chain, end = chunkEnd(chain); event < end; event += eventBytes) {
        copyEvent(placeIn(bucketOf(timeOf(event))), event);
      }
    }
    slot = firstSlot();
  }
  if (slot < 0) return 0;
  cursor = (cursor & ~(<i64>SLOTS - 1)) | slot;
  return takeChain(slot);
}

/** Empties the wheel into one chain. */
export function takeAll(): usize {
  let all: usize = 0;
  for (let slot = firstSlot(); slot >= 0; slot = firstSlot()) all = join(takeChain(slot), all);
  return all;
}

/* @inline */ function firstSlot(): i32 {
  let slot: i32 = -1;
  for (let level: u32 = 0; level < LEVELS; level++) {
    const words = load<u64>(wordBits + (level << 3));
    if (!words) continue;
    const word = (level << 6) + <u32>ctz(words);
    slot = (word << 6) + <u32>ctz(load<u64>(chainBits + (word << 3)));
    break;
  }
  return slot;
}

/* @inline */ function takeChain(slot: u32): usize {
  const chain = load<usize>(chains + (slot << 2));
  store<usize>(chains + (slot << 2), 0);
  if (!clearBit(chainBits, slot)) clearBit(wordBits, slot >> 6);
  return chain;
}

/* @inline */ function setBit(bits: usize, index: u32): void {
  const word = bits + ((index >> 6) << 3);
  store<u64>(word, load<u64>(word) | ((<u64>1) << index));
}

/** Returns what is left of the bit's word. */
/* @inline */ function clearBit(bits: usize, index: u32): u64 {
  const word = bits + ((index >> 6) << 3);
  const left = load<u64>(word) & ~((<u64>1) << index);
  store<u64>(word, left);
  return left;
}
