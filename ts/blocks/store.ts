// Between calls, takers wait only while there is no item, and puts wait only while the store is full.

import { requireCount, requireFinite, requireOptions } from "../model/arguments.ts";
import { Level, type LevelSummary, requireLater } from "./level.ts";
import { join, leave, type Line, makeLine, requireIssued, takeFront, type Ticketed } from "./line.ts";
import { Tally, type TallySummary } from "./tally.ts";

/** An item that was put, or a taker that asked for one. */
export interface StoreEntry<Data> extends Ticketed {
  readonly data: Data;
  readonly requestedAt: number;
}

/** Whom a call affected. */
export interface StoreChange<Item, Taker> {
  /** Puts that found room. Their producers may go on. */
  accepted: { ticket: number; item: Item }[];
  /** Items that left the store, each with the ticket of the `take` that it answers. */
  delivered: { ticket: number; taker: Taker; item: Item }[];
}

export interface Store<Item = unknown, Taker = unknown> {
  capacity: number;
  lastTicket: number;
  items: Line<StoreEntry<Item>>;
  blocked: Line<StoreEntry<Item>>;
  takers: Line<StoreEntry<Taker>>;
  /** Statistics since the last reset. Merge them across processes with `Level.merge` and `Tally.merge`. */
  stock: Level;
  wait: Tally;
}

export interface StoreSummary {
  /** Items, puts that wait for room, and takers that wait for an item, at this moment. */
  size: number;
  blocked: number;
  waiting: number;
  stock: LevelSummary;
  /** How long each served taker waited, zeros included. */
  wait: TallySummary;
}

const OPTIONS = ["priority"];

/** Queues a put or a take, and moves every item that then can move. */
function enter<Item, Taker, Data>(
  call: string,
  store: Store<Item, Taker>,
  line: Line<StoreEntry<Data>>,
  now: number,
  data: Data,
  options: { priority?: number },
): StoreChange<Item, Taker> & { ticket: number } {
  requireLater(call, store.stock, now);
  requireOptions(call, options, OPTIONS);
  const { priority = 0 } = options;
  requireFinite(call, "priority", priority);
  const ticket = ++store.lastTicket;
  join(line, { ticket, priority, data, requestedAt: now });

  const { items, blocked, takers } = store;
  const { accepted, delivered }: StoreChange<Item, Taker> = { accepted: [], delivered: [] };
  for (;;) {
    const wanted = takers.entries.length > 0;
    if (wanted && items.entries.length > 0) {
      const taker = takeFront(takers);
      Tally.add(store.wait, now - taker.requestedAt);
      delivered.push({ ticket: taker.ticket, taker: taker.data, item: takeFront(items).data });
    } else if (blocked.entries.length > 0 && (wanted || items.entries.length < store.capacity)) {
      const put = takeFront(blocked);
      join(items, put);
      accepted.push({ ticket: put.ticket, item: put.data });
    } else {
      Level.set(store.stock, now, items.entries.length);
      return { ticket, accepted, delivered };
    }
  }
}

/**
 * A buffer of items between producers and takers. Items and takers each go in order of priority and then arrival.
 *
 * @example
 * const { delivered } = Store.put(state.shelf, ctx.now, part);
 * for (const { taker, item } of delivered) ctx.send(taker, 0, "part", item);
 */
export const Store = {
  /** With a capacity of 0, an item passes only straight from a producer to a taker. */
  make<Item = unknown, Taker = unknown>(now: number, capacity: number = Infinity): Store<Item, Taker> {
    requireFinite("Store.make", "now", now);
    if (capacity !== Infinity) requireCount("Store.make", "capacity", capacity);
    return {
      capacity,
      lastTicket: 0,
      items: makeLine(),
      blocked: makeLine(),
      takers: makeLine(),
      stock: Level.make(now),
      wait: Tally.make(),
    };
  },

  /** Offers an item. If the store is full, the put waits, and a later call lists it in `accepted`. */
  put<Item, Taker>(
    store: Store<Item, Taker>,
    now: number,
    item: Item,
    options: { priority?: number } = {},
  ): StoreChange<Item, Taker> & { ticket: number } {
    return enter("Store.put", store, store.blocked, now, item, options);
  },

  /** Asks for an item. If there is none, the taker waits, and a later call lists it in `delivered`. */
  take<Item, Taker>(
    store: Store<Item, Taker>,
    now: number,
    taker: Taker,
    options: { priority?: number } = {},
  ): StoreChange<Item, Taker> & { ticket: number } {
    return enter("Store.take", store, store.takers, now, taker, options);
  },

  /** Withdraws a put or take that still waits, and returns it. Otherwise it returns `undefined`. */
  cancel<Item, Taker>(store: Store<Item, Taker>, ticket: number): StoreEntry<Item | Taker> | undefined {
    requireIssued("Store.cancel", store, ticket);
    return leave(store.takers, ticket) ?? leave(store.blocked, ticket);
  },

  /** How many items the store holds. */
  size(store: Store<unknown, unknown>): number {
    return store.items.entries.length;
  },

  /** Forgets the statistics before `now`, as at the end of a warm-up. Items and takers stay. */
  reset(store: Store<unknown, unknown>, now: number): void {
    requireLater("Store.reset", store.stock, now);
    Level.reset(store.stock, now);
    Tally.reset(store.wait);
  },

  /** The statistics up to `now`. It changes nothing. */
  summary(store: Store<unknown, unknown>, now: number): StoreSummary {
    requireLater("Store.summary", store.stock, now);
    return {
      size: Store.size(store),
      blocked: store.blocked.entries.length,
      waiting: store.takers.entries.length,
      stock: Level.summary(store.stock, now),
      wait: Tally.summary(store.wait),
    };
  },
};
