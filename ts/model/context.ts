import { DeskAt, EventAt, Size } from "../../assembly/layout.ts";
import { keyByEvent, randomFor } from "../random/keys.ts";
import { Random } from "../random/random.ts";
import type { SeedWords } from "../random/seed.ts";
import { attachedValues } from "./attachments.ts";
import type { Journal, TimerName } from "./definition.ts";
import { Effects, type Keeper } from "./effects.ts";
import { show, TidewarpError } from "./errors.ts";
import type { Views } from "./field-types.ts";
import { limits } from "./limits.ts";
import { JournalEntries, LooseEnds } from "./loose-ends.ts";
import { type EventKey, writeKey } from "./order.ts";
import type { Params } from "./params.ts";
import type { Plan, Route } from "./plan.ts";
import { type Shortcuts, shortcutsOf } from "./shortcuts.ts";

/** What is set up for an event only when its handler first needs it. */
const enum Opened {
  Random = 1,
  Effects = 2,
}

/**
 * The `ctx` of every handler, in every engine. It reads the current event from a desk and lays sends out on the same
 * desk. Payloads, timers and outputs go to a `Keeper`.
 */
export class HandlerContext implements Views {
  // Properties with no first value here are set just once, so V8 can take them for constants.
  readonly words: Int32Array;
  readonly doubles: Float64Array;
  readonly params: Params;
  /** The word at which the current event starts. */
  at = 0;
  /** The current event's sends are those from `firstSend` up to `nextSend`. Earlier ones are of its batch. */
  firstSend = 0;
  nextSend = 0;
  /** The time from which the rest of the batch must not run. */
  cutOff = Infinity;
  /** The history slot of the batch's first event, or -1 if it cannot be undone. */
  firstSlot = -1;
  looseEnds: LooseEnds | undefined = undefined;
  /** The desk that sends are laid on. */
  readonly sends: Views;
  readonly send: Shortcuts["send"];
  readonly sendAt: Shortcuts["sendAt"];
  readonly arm: Shortcuts["arm"];
  readonly id: Shortcuts["id"];
  private readonly sendLimit: number;
  private time = 0.5;
  private target = 0;
  private readonly eventWords: number;
  private readonly generator = new Random();
  private readonly effects: Effects;
  private opened = 0;
  // The last route taken, which most sends take again.
  private routeType: string | undefined = undefined;
  private routeFirst = 0;
  private routeEnd = 0;
  private route: Route | undefined = undefined;

  /** A `twin` lends the second half of its place for sends and its shortcuts, so that a handler sees one `send` in both. */
  constructor(
    readonly plan: Plan,
    private readonly seed: SeedWords,
    desk: Views,
    keeper: Keeper,
    twin?: HandlerContext,
  ) {
    this.words = desk.words;
    this.doubles = desk.doubles;
    this.params = plan.params;
    this.effects = new Effects(keeper);
    this.eventWords = plan.eventWords;
    this.sends = twin?.sends ?? desk;
    this.sendLimit = (twin ? 2 : 1) * Size.DeskSends;
    this.firstSend = this.nextSend = this.sendLimit - Size.DeskSends;
    const shortcuts = twin ?? shortcutsOf(plan, desk);
    this.send = shortcuts?.send ?? this.sendAny;
    this.sendAt = shortcuts?.sendAt ?? this.sendAnyAt;
    this.arm = shortcuts?.arm ?? this.armAny;
    this.id = shortcuts?.id ?? this.anyId;
  }

  /** Makes ready for the event at word `at` of the desk, and returns the index of its route. */
  begin(at: number): number {
    this.at = at;
    this.time = this.doubles[at >> 1];
    this.target = this.words[at + EventAt.Target / 4];
    this.opened = 0;
    this.firstSend = this.nextSend;
    return this.words[at + EventAt.Route / 4];
  }

  /** Ends an event of a batch. Begins the next and returns its route, or returns -1 if no other may run, or not before its loose ends are dealt with. */
  advance(): number {
    // The mask changes nothing, but tells the compiler that no index is out of bounds.
    const index = (this.at >> Size.BatchWordShift) & (Size.DeskEvents - 1);
    const at = (index + 1) << Size.BatchWordShift;
    this.words[DeskAt.SendEnds / 4 + index] = this.nextSend;
    return this.doubles[at >> 1] < this.cutOff && this.nextSend <= Size.DeskSends / 2 && this.looseEnds === undefined
      ? this.begin(at)
      : -1;
  }

  /** Call after an event that has left loose ends. Like `advance`, if the batch need not end for them. */
  advanceIfTidy(): number {
    const looseEnds = this.looseEnds!;
    // Earlier sends of the batch make a deskful smaller, so the limit can fall between two spills.
    looseEnds.checkSends(this.nextSend - this.firstSend);
    if (looseEnds.endsBatch) return -1;
    this.looseEnds = undefined;
    return this.advance();
  }

  /** Forgets the sends and loose ends of handlers. */
  clear(): void {
    this.firstSend = this.nextSend = this.sendLimit - Size.DeskSends;
    this.looseEnds = undefined;
    this.cutOff = Infinity;
  }

  /** Puts an event's key and target on the desk, and makes ready for it. */
  beginAt(key: EventKey, target: number): void {
    writeKey(this, 0, key);
    this.words[EventAt.Target / 4] = target;
    this.clear();
    this.begin(0);
  }

  /** Ends the batch with the current event, and moves its sends to the front, over those that the kernel has taken. */
  endBatch(): void {
    const { firstSend, nextSend } = this;
    if (firstSend > 0 && nextSend > firstSend)
      this.words.copyWithin(DeskAt.Sends / 4, this.sendAtIndex(firstSend), this.sendAtIndex(nextSend));
    this.nextSend -= firstSend;
    this.firstSend = 0;
    this.cutOff = -1;
  }

  /** Makes the current event the last of its batch. */
  endBatchSoon(): LooseEnds {
    (this.looseEnds ??= new LooseEnds()).endsBatch = true;
    return this.looseEnds;
  }

  /** The history slot of the current event, or -1. */
  get slot(): number {
    return this.firstSlot < 0 ? -1 : this.firstSlot + (this.at >> Size.BatchWordShift);
  }

  /** Whether the handler has done anything but change its state. */
  get hasActed(): boolean {
    return this.nextSend > this.firstSend || this.looseEnds !== undefined || (this.opened & Opened.Effects) !== 0;
  }

  get now(): number {
    return this.time;
  }

  get self(): number {
    return this.target;
  }

  get index(): number {
    return this.self - this.plan.kindOf(this.self).first;
  }

  get sender(): number {
    return this.words[this.at + EventAt.Sender / 4] - 1;
  }

  get random(): Random {
    return this.opened & Opened.Random ? this.generator : this.keyRandom();
  }

  get journal(): Journal {
    return ((this.looseEnds ??= new LooseEnds()).journal ??= new JournalEntries());
  }

  randomFor(...keys: (string | number)[]): Random {
    return randomFor(this.seed, keys);
  }

  anyId(kind: string, index: number): number {
    return this.plan.id(kind, index, "InvalidSend");
  }

  sendAny(to: number, delay: number, type: string, payload?: unknown): void {
    if (!(typeof delay === "number" && delay >= 0)) refuseDelay(delay);
    this.schedule(to, this.time + delay, type, payload);
  }

  sendAnyAt(to: number, time: number, type: string, payload?: unknown): void {
    if (!(typeof time === "number" && time >= this.now)) {
      throw new TidewarpError("InvalidSend", `A time must be a number from now (${this.now}) on, not ${show(time)}`, {
        value: time,
      });
    }
    // Adding 0 turns -0, whose bits would sort last, into 0.
    this.schedule(to, time + 0, type, payload);
  }

  armAny(name: TimerName, delay: number, type: string, payload?: unknown): void {
    checkTimerName(name);
    if (!(typeof delay === "number" && delay >= 0)) refuseDelay(delay);
    if (this.schedule(this.self, this.now + delay, type, payload)) this.armLast(name);
    else this.disarm(name);
  }

  /** Makes a timer of the send that was laid last. */
  armLast(name: TimerName): void {
    const { words } = this.sends;
    const at = this.sendAtIndex(--this.nextSend) + EventAt.Attachment / 4;
    words[at] = this.openEffects().arm(name, words[at]);
    this.nextSend++;
    this.effects.countTimerChange();
  }

  /** Returns a handle to these values, which are those of the attached fields of a send on this route. */
  attach(route: number, values: unknown[]): number {
    return this.openEffects().attach(this.plan.routes[route], values);
  }

  disarm(name: TimerName): void {
    checkTimerName(name);
    this.openEffects().disarm(name);
    this.effects.countTimerChange();
  }

  output(row: unknown): void {
    this.openEffects().output(row);
  }

  stop(): void {
    if (this.rank === Infinity) throw new TidewarpError("InvalidModel", "ctx.stop() needs an event to stop after");
    this.endBatchSoon().stopped = true;
  }

  /** Whether the event may send another with no delay. */
  mayCascade(): boolean {
    return -this.rank < limits.depth;
  }

  private get rank(): number {
    return this.doubles[(this.at + EventAt.Rank / 4) >> 1];
  }

  private sendAtIndex(index: number): number {
    return DeskAt.Sends / 4 + index * this.eventWords;
  }

  private keyRandom(): Random {
    keyByEvent(this.generator, this.seed, this.words, this.at);
    this.opened |= Opened.Random;
    return this.generator;
  }

  private openEffects(): Effects {
    if ((this.opened & Opened.Effects) === 0) this.effects.reset();
    this.opened |= Opened.Effects;
    return this.effects;
  }

  /** Lays a send on the desk and returns true, unless it is for never. */
  private schedule(to: number, time: number, type: string, payload: unknown): boolean {
    if (!(
      type === this.routeType &&
      typeof to === "number" &&
      (to | 0) === to &&
      to >= this.routeFirst &&
      to < this.routeEnd
    )) {
      this.findRoute(to, type);
    }
    const { words, doubles } = this.sends;
    const route = this.route!;
    if (this.nextSend === this.sendLimit) this.spill();
    const at = this.sendAtIndex(this.nextSend);
    route.codec.write(this.sends, at, payload);
    // Lazy cancellation compares whole records.
    for (let word = route.codec.wordCount; word < this.plan.usedWords; word++) words[at + word] = 0;
    doubles[at >> 1] = time;
    words[at + EventAt.Target / 4] = to;
    words[at + EventAt.Route / 4] = route.index;
    if (time === Infinity) return false;
    if (time === this.time && !this.mayCascade()) this.refuseCascade(to);
    words[at + EventAt.Attachment / 4] =
      route.codec.attached.length === 0 ? 0 : this.attach(route.index, attachedValues(route, payload));
    if (time < this.cutOff) this.cutOff = time;
    this.nextSend++;
    return true;
  }

  private findRoute(to: number, type: string): void {
    const route = (this.route = this.plan.routeTo(to, type));
    this.routeType = type;
    this.routeFirst = route.kind.first;
    this.routeEnd = route.kind.end;
  }

  private refuseCascade(target: number): never {
    const [from, to] = [this.self, target].map((id) => this.plan.nameOf(id));
    const message = `Over ${limits.depth} events followed each other with no delay, the last from ${from} to ${to}`;
    throw new TidewarpError("CascadeLimitExceeded", message);
  }

  private spill(): void {
    this.endBatchSoon().spill(this.ownSends(), this.nextSend - this.firstSend);
    this.nextSend = this.firstSend;
  }

  private ownSends(): Int32Array {
    return this.sends.words.slice(this.sendAtIndex(this.firstSend), this.sendAtIndex(this.nextSend));
  }

  /** Puts each deskful of the event's sends on the desk in turn, and calls `take` with its first word and its size. */
  eachDeskful(take: (at: number, sendCount: number) => void): void {
    const at = this.sendAtIndex(this.firstSend);
    const spilled = this.looseEnds?.spilled;
    if (spilled === undefined) return take(at, this.nextSend - this.firstSend);
    for (const deskful of [...spilled, this.ownSends()]) {
      this.sends.words.set(deskful, at);
      take(at, deskful.length / this.eventWords);
    }
  }
}

function refuseDelay(delay: unknown): never {
  throw new TidewarpError("InvalidSend", `A delay must be a number from 0 on, not ${show(delay)}`, { value: delay });
}

function checkTimerName(name: unknown): void {
  if (typeof name === "string" || typeof name === "number") return;
  throw new TidewarpError("InvalidSend", `A timer's name must be a string or a number, not ${show(name)}`, {
    value: name,
  });
}
