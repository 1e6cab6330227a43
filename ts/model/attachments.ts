import { EventAt, Size } from "../../assembly/layout.ts";
import { TidewarpError } from "./errors.ts";
import { limits } from "./limits.ts";
import { copyData, copyEach, lastSize } from "./plain-data.ts";
import type { Route } from "./plan.ts";

/** What an attachment is taken to cost besides its data. */
const ATTACHMENT_BYTES = 64;

/**
 * The parts of events that do not travel in their records, by the handle there. A timer has a handle even with no data,
 * and its sign does not matter here. These are columns, since an object for each would outlive the quick collections.
 */
export class Attachments {
  /** What the live attachments take. */
  bytes = 0;
  /** Keeps the reads of `fetch` from being optimised away. */
  protected fetched = 0;
  private readonly items: (unknown[] | undefined)[] = [undefined];
  /** Two for each: its size, negated if JSON would not keep all of its data; and its references, or the next that is free. */
  private counts = new Int32Array(2);
  private firstFree = 0;

  /** Returns a positive handle with one reference. */
  add(data: unknown[] | undefined, bytes: number, fitsJson: boolean): number {
    const index = this.firstFree || this.extend();
    const { counts } = this;
    this.firstFree = counts[2 * index + 1];
    if (data !== undefined) this.items[index] = data;
    counts[2 * index] = fitsJson ? bytes : -bytes;
    counts[2 * index + 1] = 1;
    this.bytes += bytes;
    return index;
  }

  /** `add` for the values that `captureValues` has just copied, or for none. */
  addCopy(data: unknown[] | undefined, bytes = bytesOfCopy(data)): number {
    return this.add(data, bytes, data === undefined || lastSize.fitsJson);
  }

  /** The values of the payload's attached fields. Undefined for handle 0. */
  dataOf(handle: number): unknown[] | undefined {
    return this.items[Math.abs(handle)];
  }

  bytesOf(handle: number): number {
    return Math.abs(this.counts[2 * Math.abs(handle)]);
  }

  fitsJson(handle: number): boolean {
    return this.counts[2 * Math.abs(handle)] > 0;
  }

  /** Reads the data of a batch on the `desk`, so that its cache misses overlap. */
  fetch(desk: Int32Array, batchSize: number): void {
    for (let i = 0; i < batchSize; i++) {
      const data = this.dataOf(desk[(i << Size.BatchWordShift) + EventAt.Attachment / 4]);
      if (typeof data?.[0] === "object") this.fetched = i;
    }
  }

  clear(): void {
    if (this.items.length === 1) return;
    this.items.length = 1;
    this.firstFree = this.bytes = 0;
  }

  retain(handle: number): void {
    this.counts[2 * Math.abs(handle) + 1]++;
  }

  isShared(handle: number): boolean {
    return this.counts[2 * Math.abs(handle) + 1] > 1;
  }

  release(handle: number): void {
    const index = Math.abs(handle);
    if (--this.counts[2 * index + 1] > 0) return;
    const bytes = this.bytesOf(index);
    this.bytes -= bytes;
    if (bytes > ATTACHMENT_BYTES) this.items[index] = undefined;
    this.counts[2 * index + 1] = this.firstFree;
    this.firstFree = index;
  }

  private extend(): number {
    const index = this.items.push(undefined) - 1;
    const full = this.counts;
    if (2 * index === full.length) (this.counts = new Int32Array(2 * full.length)).set(full);
    this.counts[2 * index + 1] = 0;
    return index;
  }
}

/** What `addCopy` will count. */
export function bytesOfCopy(data: unknown[] | undefined): number {
  return ATTACHMENT_BYTES + (data === undefined ? 0 : lastSize.bytes);
}

export function attachedValues({ codec }: Route, payload: unknown): unknown[] {
  return codec.attached.map((name) => (payload as Record<string, unknown>)[name]);
}

/** Puts copies in the place of the values of a payload's attached fields. `lastSize` then tells of them. */
export function captureValues({ type, codec }: Route, values: unknown[]): unknown[] {
  try {
    return checkSize(copyEach(values, "payload"), "A payload");
  } catch (thrown) {
    // The same fault again, with the field's name in its path.
    codec.attached.forEach((name, index) => copyData(values[index], `${type}.${name}`));
    throw thrown;
  }
}

/** Refuses a copy that was just made if it is too large. */
export function checkSize<T>(copy: T, what: string): T {
  if (lastSize.bytes <= limits.payloadBytes) return copy;
  throw new TidewarpError(
    "InvalidSend",
    `${what} of about ${lastSize.bytes} bytes is over the limit of ${limits.payloadBytes}`,
  );
}
