// Links between threads that do not share a memory. Time is counted in steps of the machine.
import type { Kernel } from "../../kernel/kernel.ts";
import type { Dice } from "./dice.ts";
import type { Marks } from "./referee.ts";
import type { Leg } from "./scenario.ts";

/** Records that one thread has published for another. */
export interface Batch {
  from: number;
  to: number;
  words: Int32Array;
}

/** Runs things at a later step. */
export class Calendar {
  now = 0;
  size = 0;
  private readonly due = new Map<number, (() => void)[]>();

  at(step: number, action: () => void): void {
    this.size++;
    if (!this.due.get(step)?.push(action)) this.due.set(step, [action]);
  }

  tick(): void {
    const actions = this.due.get(++this.now);
    if (actions === undefined) return;
    this.due.delete(this.now);
    this.size -= actions.length;
    for (const action of actions) action();
  }
}

/** Carries batches in order, late but without loss. */
export function delayedLinks(
  link: Leg["link"],
  calendar: Calendar,
  dice: Dice,
  _marks: Marks,
  arrive: (batch: Batch) => void,
): (batch: Batch) => void {
  const lastArrivals: number[] = [];
  return (batch) => {
    const pair = 8 * batch.from + batch.to;
    lastArrivals[pair] = Math.max(lastArrivals[pair] ?? 0, calendar.now + 1 + dice.below(link.delaySteps));
    calendar.at(lastArrivals[pair], () => arrive(batch));
  };
}

export function takeBatch(kernel: Kernel, from: number, to: number, eventWords: number): Batch | undefined {
  const words: number[] = [];
  for (let address; (address = kernel.exports.relayTake(from, to)) !== 0;) {
    const source = kernel.views().words;
    for (let i = 0; i < eventWords; i++) words.push(source[(address >>> 2) + i]);
  }
  return words.length > 0 ? { from, to, words: new Int32Array(words) } : undefined;
}

export function placeBatch(kernel: Kernel, { from, to, words }: Batch, eventWords: number): void {
  for (let at = 0; at < words.length; at += eventWords) {
    const place = kernel.exports.relayPlace(from, to) >>> 2;
    kernel.views().words.set(words.subarray(at, at + eventWords), place);
  }
  kernel.exports.relayPublish(from, to);
}
