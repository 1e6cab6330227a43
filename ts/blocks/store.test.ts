import { expect, test } from "vitest";
import { Store } from "./index.ts";

const nothing = { accepted: [], delivered: [] };

test("items leave in order of priority, then arrival", () => {
  const store = Store.make(0);
  for (const [item, priority] of Object.entries({ a: 0, b: 0, c: 1 })) Store.put(store, 0, item, { priority });
  expect([1, 2, 3].map((now) => Store.take(store, now, "taker").delivered[0].item)).toEqual(["c", "a", "b"]);
  expect(Store.summary(store, 4).stock).toMatchObject({ mean: 1.5, max: 3 });
});

test("takers wait for items, in order of priority, then arrival", () => {
  const store = Store.make(0);
  for (const [taker, priority] of Object.entries({ a: 0, b: 0, c: 1 })) {
    expect(Store.take(store, 0, taker, { priority })).toMatchObject(nothing);
  }
  expect([1, 2, 3].map((now) => Store.put(store, now, "part").delivered[0].taker)).toEqual(["c", "a", "b"]);
  expect(Store.summary(store, 4)).toMatchObject({ size: 0, waiting: 0, wait: { mean: 2 }, stock: { max: 0 } });
});

test("a put into a full store waits for room, in a copy as in the original", () => {
  const store = Store.make(0, 1);
  expect(Store.put(store, 0, "a").accepted).toEqual([{ ticket: 1, item: "a" }]);
  expect(Store.put(store, 1, "b")).toEqual({ ticket: 2, ...nothing });
  for (const each of [structuredClone(store), store]) {
    expect(Store.take(each, 2, "x")).toEqual({
      ticket: 3,
      accepted: [{ ticket: 2, item: "b" }],
      delivered: [{ ticket: 3, taker: "x", item: "a" }],
    });
    expect(Store.size(each)).toBe(1);
  }
});

test("with no capacity, an item passes straight to a taker, whoever comes first", () => {
  const store = Store.make(0, 0);
  Store.put(store, 0, "a");
  expect(Store.summary(store, 1)).toMatchObject({ size: 0, blocked: 1 });
  expect(Store.take(store, 1, "x")).toMatchObject({ accepted: [{ item: "a" }], delivered: [{ item: "a" }] });
  Store.take(store, 2, "y");
  expect(Store.put(store, 3, "b").delivered).toMatchObject([{ taker: "y", item: "b" }]);
});

test("only a put or take that still waits can be cancelled", () => {
  const store = Store.make(0, 1);
  expect(Store.cancel(store, Store.take(store, 0, "x").ticket).data).toBe("x");
  expect(Store.cancel(store, Store.put(store, 1, "a").ticket)).toBeUndefined();
  expect(Store.cancel(store, Store.put(store, 2, "b").ticket).data).toBe("b");
  expect(Store.summary(store, 3)).toMatchObject({ size: 1, blocked: 0, waiting: 0 });
});

test("a reset keeps the items", () => {
  const store = Store.make(0);
  for (const item of "ab") Store.put(store, 0, item);
  Store.take(store, 4, "x");
  Store.reset(store, 5);
  expect(Store.summary(store, 6)).toMatchObject({ size: 1, stock: { mean: 1, duration: 1 }, wait: { count: 0 } });
});

test("a refused call names the cause and changes nothing", () => {
  const store = Store.make(5);
  expect(() => Store.make(0, 1.5)).toThrow(/capacity .* not 1.5/);
  expect(() => Store.put(store, 4, "a")).toThrow(/Store.put: now .* not 4/);
  expect(() => Store.take(store, 6, "x", { priority: NaN })).toThrow(/priority .* not NaN/);
  expect(() => Store.cancel(store, 1)).toThrow(/ticket .* not 1/);
  expect(store).toEqual(Store.make(5));
});
