// What becomes of the sends of an undone event. Aggressive cancellation sends their anti-messages at once. Lazy
// cancellation (Gafni, 1988) holds each send under the key of the event that made it, until that event either sends it
// again, or is passed without doing so. Held keys are never before the queue's first, so they need no GVT report.
import { count } from "../counters";
import { current, notice } from "../desk";
import { Heap } from "../events/heap";
import { attachmentOf, before, copyEvent, copyKey, KEY_BYTES, sameKey, targetOf, uidOf } from "../events/record";
import { release, retain, sameData } from "../host";
import { Counter, EventAt, Notice } from "../layout";
import { allocate, free } from "../memory";
import { deliver } from "../sync/delivery";
import { eventBytes } from "../thread";

/** If so, a send in the trail or held here owns a reference to its attachment, unless it is a timer. */
export let lazy: bool = false;
/** An item is the key of the sending event, with the send's sequence for a uid, then the send. */
export let held = changetype<Heap>(0);

export function setUpCancellation(isLazy: bool): void {
  lazy = isLazy;
  held = Heap.make();
}

/** Call for each send that goes into the trail, if `lazy`. */
/* @inline */ export function retainForTrail(send: usize): void {
  if (attachmentOf(send) > 0) retain(attachmentOf(send));
}

export function retract(send: usize, cause: usize): void {
  // A timer cannot have run yet, and only the host knows which timers are one and the same.
  if (!lazy || attachmentOf(send) < 0) return cancel(send);
  const item = allocate(KEY_BYTES + eventBytes);
  copyKey(item, cause);
  store<u32>(item, load<u32>(send, EventAt.Sequence), EventAt.Uid);
  copyEvent(item + KEY_BYTES, send);
  held.push(item);
  notice(Notice.Held, send);
}

/** Turns a send into its anti-message, and sends that. */
function cancel(send: usize): void {
  count(Counter.AntiMessages);
  notice(Notice.AntiMessage, send);
  if (lazy && attachmentOf(send) > 0) release(attachmentOf(send));
  store<u32>(send, uidOf(send) - 1, EventAt.Uid);
  store<i32>(send, 0, EventAt.Attachment);
  deliver(send);
}

/** Cancels the first held send, if its event comes before `next` (0: no event). Returns whether it did. */
export function cancelHeldBefore(next: usize): bool {
  if (!held.size || (next && (sameKey(held.first, next) || before(next, held.first)))) return false;
  cancel(held.first + KEY_BYTES);
  dropFirst();
  return true;
}

/** If the current event sent the same before, turns `send` into that earlier send, which stands, and returns true. */
export function matchHeld(send: usize): bool {
  while (held.size && sameKey(held.first, current) && uidOf(held.first) <= load<u32>(send, EventAt.Sequence)) {
    const earlier = held.first + KEY_BYTES;
    const matches = sameSend(earlier, send);
    if (matches) {
      if (attachmentOf(send)) release(attachmentOf(send));
      copyEvent(send, earlier);
      count(Counter.LazyMatched);
      notice(Notice.Matched, send);
    } else cancel(earlier);
    dropFirst();
    if (matches) return true;
  }
  return false;
}

function dropFirst(): void {
  const item = held.first;
  held.dropFirst();
  free(item, KEY_BYTES + eventBytes);
}

function sameSend(a: usize, b: usize): bool {
  if (!sameKey(a, b) || targetOf(a) != targetOf(b) || load<u32>(a, EventAt.Route) != load<u32>(b, EventAt.Route))
    return false;
  for (let at: u32 = EventAt.Fields; at < eventBytes; at += 8) if (load<u64>(a + at) != load<u64>(b + at)) return false;
  return attachmentOf(b) > 0 ? sameData(attachmentOf(a), attachmentOf(b)) : attachmentOf(b) == 0;
}
