// Event records and their order. `EventAt` has the diagram. To keep the binary small, the larger functions here
// and in the queue are inlined only where they are hot.
import { EventAt, Size } from "../layout";
import { eventBytes } from "../thread";

/** The bytes of a record that decide its place: the order key, the uid, and the target that pads them. */
export const KEY_BYTES: u32 = 32;

/* @inline */ export function timeOf(event: usize): f64 {
  return load<f64>(event, EventAt.Time);
}

/** Times are never negative, so their bits sort as they do. */
/* @inline */ export function timeBitsOf(event: usize): u64 {
  return load<u64>(event, EventAt.Time);
}

/* @inline */ export function targetOf(event: usize): u32 {
  return load<u32>(event, EventAt.Target);
}

/* @inline */ export function uidOf(event: usize): u32 {
  return load<u32>(event, EventAt.Uid);
}

/* @inline */ export function attachmentOf(event: usize): i32 {
  return load<i32>(event, EventAt.Attachment);
}

/* @inline */ export function isAnti(event: usize): bool {
  return (uidOf(event) & 1) == 0;
}

/** The order of events: by key, then by uid, which puts an anti-message right before its twin. */
export function before(a: usize, b: usize): bool {
  const timeA = timeBitsOf(a);
  const timeB = timeBitsOf(b);
  return timeA < timeB || (timeA == timeB && beforeAtOneTime(a, b));
}

export function beforeAtOneTime(a: usize, b: usize): bool {
  const rankA = load<u64>(a, EventAt.Rank);
  const rankB = load<u64>(b, EventAt.Rank);
  if (rankA != rankB) return rankA < rankB;
  const originA = load<u64>(a, EventAt.Sequence);
  const originB = load<u64>(b, EventAt.Sequence);
  return originA != originB ? originA < originB : uidOf(a) < uidOf(b);
}

export function sameKey(a: usize, b: usize): bool {
  return (
    timeBitsOf(a) == timeBitsOf(b) &&
    load<u64>(a, EventAt.Rank) == load<u64>(b, EventAt.Rank) &&
    load<u64>(a, EventAt.Sequence) == load<u64>(b, EventAt.Sequence)
  );
}

/* @inline */ export function areTwins(anti: usize, event: usize): bool {
  return uidOf(anti) + 1 == uidOf(event) && sameKey(anti, event);
}

/* @inline */ export function copyKey(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
}

/** Makes a key that no event precedes (time 0) or follows (infinity). */
export function setKey(key: usize, time: f64): void {
  v128.store(key, f64x2(time, 0));
  v128.store(key, i64x2(0, 0), 16);
}

export function copyEvent(to: usize, from: usize): void {
  copyKey(to, from);
  v128.store(to, v128.load(from, 32), 32);
  if (eventBytes > <u32>Size.SmallestEvent) copyRest(to, from, eventBytes);
}

/** Copies the bytes from the 48th up to `end`. Callers test first, because merely entering a loop checks the stack. */
/* @inline */ export function copyRest(to: usize, from: usize, end: u32): void {
  let at: u32 = 48;
  do v128.store(to + at, v128.load(from + at));
  while ((at += 16) < end);
}

/** Copies a record that was only just written. A load wider than the stores behind it would stall until they retire. */
/* @inline */ export function copyFreshEvent(to: usize, from: usize): void {
  store<u64>(to, load<u64>(from));
  store<u64>(to, load<u64>(from, 8), 8);
  store<u64>(to, load<u64>(from, 16), 16);
  store<u32>(to, load<u32>(from, 24), 24);
  store<u32>(to, load<u32>(from, 28), 28);
  store<u32>(to, load<u32>(from, 32), 32);
  store<u32>(to, load<u32>(from, 36), 36);
  store<u32>(to, load<u32>(from, 40), 40);
  store<u32>(to, load<u32>(from, 44), 44);
  if (eventBytes == Size.SmallestEvent) return;
  let at: u32 = Size.SmallestEvent;
  do store<u32>(to + at, load<u32>(from + at));
  while ((at += 4) < eventBytes);
}

/* @inline */ export function copyAs(to: usize, from: usize, fresh: bool): void {
  if (fresh) copyFreshEvent(to, from);
  else inline.always(copyEvent(to, from));
}
