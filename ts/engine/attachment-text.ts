// An attachment is serialised only to leave its thread: its size, a letter for the format, and the data. JSON is several
// times quicker than the general format.
import { parse, stringify } from "devalue";
import type { Attachments } from "../model/attachments.ts";

export function encodeAttachment(attachments: Attachments, handle: number): string {
  const data = attachments.dataOf(handle);
  const bytes = attachments.bytesOf(handle);
  return attachments.fitsJson(handle) ? `${bytes}j${JSON.stringify(data)}` : `${bytes}d${stringify(data)}`;
}

/** Returns the handle of a new attachment. */
export function decodeAttachment(attachments: Attachments, text: string): number {
  const start = text.indexOf("[");
  const fitsJson = text[start - 1] === "j";
  return attachments.add(fitsJson ? JSON.parse(text.slice(start)) : parse(text.slice(start)), parseInt(text), fitsJson);
}
