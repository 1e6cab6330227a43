// Gets events and anti-messages to the queue of the thread that owns their target. In a link, a record's attachment
// is the size of its serialised data, which fills the records that follow.
import { noteDead } from "../events/annihilation";
import { insert, insertAs } from "../events/queue";
import { attachmentOf, copyEvent, copyFreshEvent, isAnti, targetOf } from "../events/record";
import { decode, encode, release, writeEncoded } from "../host";
import { EventAt, Marker } from "../layout";
import { allocate, free, seeGrowth } from "../memory";
import { eventBytes, ownerOf, self, threadCount } from "../thread";
import { noteSent, takeMarker } from "./gvt";
import { Link, linkBetween } from "./link";

/* @inline */ export function deliverAs(event: usize, fresh: bool): void {
  if (ownerOf(targetOf(event)) == self) insertAs(event, fresh);
  else sendAway(event);
}

export function deliver(event: usize): void {
  if (ownerOf(targetOf(event)) == self) arrive(event);
  else sendAway(event);
}

/* @inline */ function arrive(event: usize): void {
  if (isAnti(event)) noteDead(2);
  insert(event);
}

function sendAway(event: usize): void {
  const link = linkBetween(self, ownerOf(targetOf(event)));
  const record = link.place();
  copyFreshEvent(record, event);
  noteSent(event);
  if (attachmentOf(event)) sendData(link, record);
}

function sendData(link: Link, record: usize): void {
  const attachment = attachmentOf(record);
  const bytes = encode(attachment);
  const data = allocate(bytes + eventBytes);
  writeEncoded(data);
  release(attachment);
  store<u32>(record, bytes, EventAt.Attachment);
  for (let at: u32 = 0; at < bytes; at += eventBytes) copyEvent(link.place(), data + at);
  free(data, bytes + eventBytes);
}

export function publishAll(): void {
  for (let to: u32 = 0; to < threadCount; to++) if (to != self) linkBetween(self, to).publish();
}

export function receiveAll(): void {
  for (let from: u32 = 0; from < threadCount; from++) {
    const link = linkBetween(from, self);
    if (from == self || !link.refresh()) continue;
    seeGrowth();
    for (let record = link.take(); record; record = link.take()) {
      if (targetOf(record) == <u32>Marker.Target) takeMarker(record);
      else if (attachmentOf(record)) receiveWithData(link, record);
      else arrive(record);
    }
  }
}

/** A writer publishes a record and its data together. */
function receiveWithData(link: Link, record: usize): void {
  const bytes = <u32>attachmentOf(record);
  const event = allocate(bytes + 2 * eventBytes);
  const data = event + eventBytes;
  copyEvent(event, record);
  for (let at: u32 = 0; at < bytes; at += eventBytes) copyEvent(data + at, link.take());
  store<i32>(event, decode(data, bytes), EventAt.Attachment);
  insert(event);
  free(event, bytes + 2 * eventBytes);
}
