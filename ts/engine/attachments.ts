import { parse, stringify } from "devalue";
import { EventAt, Size } from "../../assembly/layout.ts";
import { firstDifference } from "../model/difference.ts";
import { Attachment } from "../model/effects.ts";

/** The data of one thread's events, by the handle in their records. It is serialised only to leave the thread. */
export class Attachments {
  /** What the live attachments take. */
  bytes = 0;
  /** Keeps the reads of `fetch` from being optimised away. */
  protected fetched = 0;
  private readonly items: (Attachment | undefined)[] = [undefined];
  private readonly references: number[] = [0];
  private readonly free: number[] = [];

  /** Returns a handle with one reference. A timer's is negative. */
  add(attachment: Attachment): number {
    const index = this.free.pop() ?? this.items.length;
    this.items[index] = attachment;
    this.references[index] = 1;
    this.bytes += attachment.bytes;
    return attachment.timer === undefined ? index : -index;
  }

  /** Undefined for handle 0. */
  get(handle: number): Attachment | undefined {
    return this.items[Math.abs(handle)];
  }

  /** Reads the data of a batch on the `desk`, so that its cache misses overlap. */
  fetch(desk: Int32Array, batchSize: number): void {
    for (let i = 0; i < batchSize; i++) {
      const data = this.items[desk[(i << Size.BatchWordShift) + EventAt.Attachment / 4]]?.data;
      if (typeof data?.[0] === "object") this.fetched = i;
    }
  }

  clear(): void {
    this.items.length = this.references.length = 1;
    this.free.length = this.bytes = 0;
  }

  retain(handle: number): void {
    this.references[Math.abs(handle)]++;
  }

  release(handle: number): void {
    const index = Math.abs(handle);
    if (--this.references[index] > 0) return;
    this.bytes -= this.items[index]!.bytes;
    this.items[index] = undefined;
    this.free.push(index);
  }

  same(handle: number, other: number): boolean {
    return firstDifference(this.get(handle)!.data, this.get(other)!.data, "") === undefined;
  }

  /** The size, a letter for the format, and the data. JSON is several times quicker than the general format. */
  encode(handle: number): string {
    const { data, bytes, fitsJson } = this.get(handle)!;
    return fitsJson ? `${bytes}j${JSON.stringify(data)}` : `${bytes}d${stringify(data)}`;
  }

  decode(text: string): number {
    const start = text.indexOf("[");
    const fitsJson = text[start - 1] === "j";
    const data = fitsJson ? JSON.parse(text.slice(start)) : parse(text.slice(start));
    return this.add(new Attachment(data, parseInt(text), fitsJson, undefined));
  }
}
