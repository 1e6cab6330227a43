// Between calls, `inUse` is the sum of the holders' amounts, and the front of the queue neither fits nor can pre-empt.
// Every call checks its arguments before it changes anything.

import { refuse, requireCount, requireFinite, requireOptions, requirePositive } from "../model/arguments.ts";
import { Level, type LevelSummary, requireLater } from "./level.ts";
import { front, join, leave, type Line, makeLine, requireIssued, takeFront, type Ticketed } from "./line.ts";
import { Tally, type TallySummary } from "./tally.ts";

/** A request for units of a resource, while it waits or holds them. */
export interface Claim<Data> extends Ticketed {
  /** What was passed to `request`: the customer or job. */
  readonly data: Data;
  readonly amount: number;
  readonly preempt: boolean;
  /** When it last joined the queue. */
  readonly requestedAt: number;
  /** `NaN` until it is granted. */
  readonly grantedAt: number;
}

export interface RequestOptions {
  /** How many units to hold. Default: 1. */
  amount?: number;
  /** A higher priority is served first. Default: 0. */
  priority?: number;
  /** Whether, at the front of the queue, it may take units from holders of a lower priority. Default: `false`. */
  preempt?: boolean;
}

/** Whom a call affected. The handler starts the service of the granted claims and ends that of the pre-empted ones. */
export interface ResourceChange<Data> {
  granted: Claim<Data>[];
  preempted: Claim<Data>[];
}

export interface Resource<Data = unknown> {
  /** Read these two, but change them only through `Resource`. */
  capacity: number;
  inUse: number;
  lastTicket: number;
  queue: Line<Claim<Data>>;
  holders: Line<Claim<Data>>;
  /** Statistics since the last reset. Merge them across processes with `Level.merge` and `Tally.merge`. */
  available: Level;
  busy: Level;
  queueLength: Level;
  wait: Tally;
  released: number;
  reneged: number;
  preempted: number;
}

export interface ResourceSummary {
  /** Claims at this moment. */
  waiting: number;
  holding: number;
  /** Claims since the last reset. */
  released: number;
  reneged: number;
  preempted: number;
  /** Unit-time in use over unit-time available. */
  utilization: number;
  busy: LevelSummary;
  queueLength: LevelSummary;
  /** The time in the queue before each grant, zeros included. */
  wait: TallySummary;
}

/**
 * Frees enough for `needed` more units by evicting holders below `priority`, the lowest and latest first. If that
 * cannot be done, it evicts nobody.
 */
function makeRoom<Data>(resource: Resource<Data>, needed: number, priority: number, evicted: Claim<Data>[]): boolean {
  const { holders } = resource;
  const candidates: Claim<Data>[] = [];
  let spare = resource.capacity - resource.inUse - needed;
  while (spare < 0 && (front(holders)?.priority ?? Infinity) < priority) {
    const candidate = takeFront(holders);
    candidates.push(candidate);
    spare += candidate.amount;
  }
  const enough = spare >= 0;
  // A large holder, taken late, can make the eviction of smaller ones needless.
  for (const candidate of candidates.reverse()) {
    if (!enough || candidate.amount <= spare) {
      spare -= candidate.amount;
      join(holders, candidate);
    } else {
      resource.inUse -= candidate.amount;
      resource.preempted++;
      evicted.push(candidate);
    }
  }
  return enough;
}

/** Grants claims from the front of the queue for as long as they fit, and brings the statistics up to date. */
function serve<Data>(resource: Resource<Data>, now: number, preempted: Claim<Data>[] = []): ResourceChange<Data> {
  const { queue } = resource;
  const granted: Claim<Data>[] = [];
  for (let next = front(queue); next !== undefined; next = front(queue)) {
    const fits = next.amount <= resource.capacity - resource.inUse;
    if (!fits && !(next.preempt && makeRoom(resource, next.amount, next.priority, preempted))) break;
    const claim = { ...takeFront(queue), grantedAt: now };
    join(resource.holders, claim);
    resource.inUse += claim.amount;
    Tally.add(resource.wait, now - claim.requestedAt);
    granted.push(claim);
  }
  Level.set(resource.busy, now, resource.inUse);
  Level.set(resource.queueLength, now, queue.entries.length);
  return { granted, preempted };
}

function requirePreempt(call: string, preempt: boolean): void {
  if (typeof preempt !== "boolean") refuse(call, "preempt", "true or false", preempt);
}

const REQUEST_OPTIONS = ["amount", "priority", "preempt"];

/**
 * Servers, beds or machines: a number of units, and a queue for them in order of priority and then arrival. Nobody
 * overtakes the front of the queue. Each call returns whom it served, and the handler does the sending.
 *
 * @example
 * const { granted } = Resource.request(state.tellers, ctx.now, customer);
 * for (const { ticket } of granted) ctx.send(ctx.self, ctx.random.exponential(5), "done", { ticket });
 */
export const Resource = {
  make<Data = unknown>(now: number, capacity: number): Resource<Data> {
    requireFinite("Resource.make", "now", now);
    requireCount("Resource.make", "capacity", capacity);
    return {
      capacity,
      inUse: 0,
      lastTicket: 0,
      queue: makeLine(),
      holders: makeLine(true),
      available: Level.make(now, capacity),
      busy: Level.make(now),
      queueLength: Level.make(now),
      wait: Tally.make(),
      released: 0,
      reneged: 0,
      preempted: 0,
    };
  },

  /** Asks for units. If they are free, the new claim is among `granted`; otherwise a later call grants it. */
  request<Data>(
    resource: Resource<Data>,
    now: number,
    data: Data,
    options: RequestOptions = {},
  ): ResourceChange<Data> & { ticket: number } {
    const call = "Resource.request";
    requireLater(call, resource.busy, now);
    requireOptions(call, options, REQUEST_OPTIONS);
    const { amount = 1, priority = 0, preempt = false } = options;
    requirePositive(call, "amount", amount);
    requireCount(call, "amount", amount);
    requireFinite(call, "priority", priority);
    requirePreempt(call, preempt);
    const ticket = ++resource.lastTicket;
    join(resource.queue, { ticket, priority, data, amount, preempt, requestedAt: now, grantedAt: NaN });
    const { granted, preempted } = serve(resource, now);
    return { ticket, granted, preempted };
  },

  /** Gives back the units of a claim that holds them, and returns it as `claim`. */
  release<Data>(resource: Resource<Data>, now: number, ticket: number): ResourceChange<Data> & { claim: Claim<Data> } {
    requireLater("Resource.release", resource.busy, now);
    const claim = leave(resource.holders, ticket);
    if (claim === undefined) {
      const expected = "that of a claim that holds units (not one that waits, or was released or pre-empted)";
      refuse("Resource.release", "ticket", expected, ticket);
    }
    resource.inUse -= claim.amount;
    resource.released++;
    const { granted, preempted } = serve(resource, now);
    return { claim, granted, preempted };
  },

  /** Takes a claim out of the queue. If it no longer waits, nothing changes and `claim` is `undefined`. */
  renege<Data>(
    resource: Resource<Data>,
    now: number,
    ticket: number,
  ): ResourceChange<Data> & { claim: Claim<Data> | undefined } {
    requireLater("Resource.renege", resource.busy, now);
    requireIssued("Resource.renege", resource, ticket);
    const claim = leave(resource.queue, ticket);
    if (claim !== undefined) resource.reneged++;
    return { claim, ...serve(resource, now) };
  },

  /** Puts a pre-empted claim back in the queue. It keeps its ticket, and so goes before later arrivals. */
  requeue<Data>(resource: Resource<Data>, now: number, claim: Claim<Data>): ResourceChange<Data> {
    requireLater("Resource.requeue", resource.busy, now);
    requireIssued("Resource.requeue", resource, claim?.ticket);
    requirePositive("Resource.requeue", "the claim's amount", claim.amount);
    if (Resource.status(resource, claim.ticket) !== "gone") {
      refuse("Resource.requeue", "the claim's ticket", "one that neither waits nor holds units", claim.ticket);
    }
    join(resource.queue, { ...claim, requestedAt: now, grantedAt: NaN });
    return serve(resource, now);
  },

  /** Changes the number of units. Holders beyond a lower capacity finish their work, unless `preempt` is set. */
  setCapacity<Data>(
    resource: Resource<Data>,
    now: number,
    capacity: number,
    options: { preempt?: boolean } = {},
  ): ResourceChange<Data> {
    requireLater("Resource.setCapacity", resource.busy, now);
    requireCount("Resource.setCapacity", "capacity", capacity);
    requireOptions("Resource.setCapacity", options, ["preempt"]);
    const { preempt = false } = options;
    requirePreempt("Resource.setCapacity", preempt);
    resource.capacity = capacity;
    Level.set(resource.available, now, capacity);
    const preempted: Claim<Data>[] = [];
    if (preempt) makeRoom(resource, 0, Infinity, preempted);
    return serve(resource, now, preempted);
  },

  status(resource: Resource<unknown>, ticket: number): "waiting" | "holding" | "gone" {
    requireIssued("Resource.status", resource, ticket);
    return resource.queue.slots.has(ticket) ? "waiting" : resource.holders.slots.has(ticket) ? "holding" : "gone";
  },

  /** How many claims are in the queue. */
  waiting(resource: Resource<unknown>): number {
    return resource.queue.entries.length;
  },

  /** Forgets the statistics before `now`, as at the end of a warm-up. Claims stay as they are. */
  reset(resource: Resource<unknown>, now: number): void {
    requireLater("Resource.reset", resource.busy, now);
    for (const level of [resource.available, resource.busy, resource.queueLength]) Level.reset(level, now);
    Tally.reset(resource.wait);
    resource.released = resource.reneged = resource.preempted = 0;
  },

  /** The statistics up to `now`. It changes nothing. */
  summary(resource: Resource<unknown>, now: number): ResourceSummary {
    requireLater("Resource.summary", resource.busy, now);
    const busy = Level.summary(resource.busy, now);
    return {
      waiting: Resource.waiting(resource),
      holding: resource.holders.entries.length,
      released: resource.released,
      reneged: resource.reneged,
      preempted: resource.preempted,
      utilization: busy.area / Level.summary(resource.available, now).area,
      busy,
      queueLength: Level.summary(resource.queueLength, now),
      wait: Tally.summary(resource.wait),
    };
  },
};
