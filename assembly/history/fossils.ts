// Commits the events that GVT has reached, from the tail of the ring on. For most that only moves a cursor.
import { notice, show } from "../desk";
import { attachmentOf, before, copyKey, KEY_BYTES } from "../events/record";
import { committed, release } from "../host";
import { Notice } from "../layout";
import { reserveZeroed } from "../memory";
import { gvt } from "../sync/gvt";
import { lazy } from "./cancellation";
import { advanceTail, Entry, entryAt, Flag, head, letGo, slotOf, tail } from "./log";
import { forgetBefore, itemAt, trailHead } from "./trail";

/** The greatest key that has committed on this thread. Its uid is 0 until one has. */
export let lastCommitted: usize = 0;

export function setUpFossils(): void {
  lastCommitted = reserveZeroed(KEY_BYTES);
}

export function collectFossils(): void {
  let position = tail;
  let latest = lastCommitted;
  for (const end = head; position != end; position++) {
    const entry = entryAt(position);
    if (entry.flags & Flag.Undone) continue;
    const event = entry.event;
    if (inline.always(before(gvt, event))) break;
    if (inline.always(before(latest, event))) latest = event;
    notice(Notice.Committed, event);
    if (entry.flags | attachmentOf(event)) handBack(entry, slotOf(position));
  }
  copyKey(lastCommitted, latest);
  advanceTail(position);
  forgetBefore(position == head ? trailHead : entryAt(position).trailStart);
}

/** Tells the host of a commit, and releases what it kept for the event and its sends. */
function handBack(entry: Entry, slot: u32): void {
  if (entry.flags & Flag.Kept) {
    letGo(entry);
    show(entry.event);
    committed(slot);
  }
  if (attachmentOf(entry.event)) release(attachmentOf(entry.event));
  for (let position = entry.trailStart; lazy && position != entry.trailEnd; position++) {
    if (attachmentOf(itemAt(position)) > 0) release(attachmentOf(itemAt(position)));
  }
}
