import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { firstDifference } from "./difference.ts";
import { limits } from "./limits.ts";
import { checkData, copyData, freezeData, isWriteToFrozen } from "./plain-data.ts";

function everything() {
  const shared = { name: "shared" };
  const value = {
    primitives: [undefined, null, NaN, -0, 5n, "\ud800", true],
    map: new Map([[shared, new Set([shared])]]),
    bytes: Buffer.from([1, 2]),
    bare: { shared },
    many: Array.from({ length: 40 }, () => [shared]),
  };
  return Object.assign(value, { again: value.many[39], itself: value });
}

test("a copy is equal, keeps shared references and cycles, and shares nothing with the original", () => {
  const value = everything();
  const copy = copyData(value, "value");
  expect(firstDifference(value, copy, "value")).toBeUndefined();
  expect(copy.itself).toBe(copy);
  expect(copy.again).toBe(copy.many[39]);
  expect(copy.map.get(copy.bare.shared).has(copy.many[39][0])).toBe(true);
  copy.bytes[0] = 9;
  copy.bare.shared.name = "changed";
  expect(firstDifference(value, everything(), "value")).toBeUndefined();
});

test("objects of another realm are plain data too", () => {
  expect(copyData(runInNewContext("({ list: [new Map([[1, new Set()]])] })"), "value")).toEqual({
    list: [new Map([[1, new Set()]])],
  });
});

const bytes = new Uint8Array(8);
test.each([
  [{ a: [0, { b: () => {} }] }, "value.a[1].b"],
  [new Map([["key", new Date(0)]]), 'value.get("key")'],
  [{ set: new Set([Symbol()]) }, "value.set.values()"],
  [{ queue: new (class Queue extends Array {})() }, "value.queue"],
  [{ inner: { [Symbol()]: 1 } }, "value.inner"],
  [JSON.parse('{ "__proto__": 1 }'), "value.__proto__"],
  [{ names: Object.create(null) }, "value.names"],
  [{ buffer: new ArrayBuffer(1) }, "value.buffer"],
  [[bytes.subarray(0, 5), bytes.subarray(4)], "value[1]"],
])("%o is refused at %s", (value, path) => {
  expect(() => checkData(value, "value")).toThrow(expect.objectContaining({ code: "NotPlainData", path }));
});

test("nesting has a limit", () => {
  const nested = (depth) => (depth === 0 ? 0 : [nested(depth - 1)]);
  expect(copyData(nested(limits.nesting), "value")).toEqual(nested(limits.nesting));
  expect(() => copyData(nested(limits.nesting + 1), "value")).toThrow(/nested over 500 levels/);
});

test("freezing reaches into collections", () => {
  const value = freezeData(everything(), "value");
  expect(() => value.many[3].push(1)).toThrow(TypeError);
  expect(() => value.map.clear()).toThrow(TypeError);
  expect(() => value.map.get(value.bare.shared).add(1)).toThrow(TypeError);
  expect(copyData(value, "value").map.set(1, 1).size).toBe(2);
});

const twice = {};
test.each([
  [{ x: 0 }, { x: -0 }, "value.x"],
  [[1, 2], [1, 2, 3], "value.length"],
  [{ a: 1, b: 2 }, { b: 2, a: 1 }, "value.keys()[0]"],
  [{ a: undefined }, {}, "value.keys().length"],
  [new Set([1, 2]), new Set([2, 1]), "value.entries()[0]"],
  [[twice, twice], [{}, {}], "value[1]"],
  [new Int32Array(1), new Uint32Array(1), "value"],
])("%o differs from %o at %s", (left, right, path) => {
  expect(firstDifference(left, right, "value").path).toBe(path);
});

test("a write to frozen data is told from a fault that only names such a property", () => {
  const data = freezeData({ count: 1, list: [1], map: new Map() }, "data");
  const verdictOn = (act) => {
    try {
      act();
    } catch (thrown) {
      return isWriteToFrozen(thrown);
    }
  };
  const writes = [
    () => data.count++,
    () => (data.other = 1),
    () => delete data.count,
    () => data.list.push(2),
    () => data.list.pop(),
    () => data.map.set(1, 2),
  ];
  expect(writes.map(verdictOn)).toEqual(writes.map(() => true));
  const faults = [() => data.missing.deleted, () => data.missing.readonly, () => data.list.delete(1)];
  expect(faults.map(verdictOn)).toEqual([false, false, false]);
});
