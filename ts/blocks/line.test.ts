import { expect, test } from "vitest";
import { Rand } from "../random/rand.ts";
import { join, leave, makeLine, takeFront } from "./line.ts";

test.each([false, true])("a line (reversed: %s) agrees with a sorted list", (reversed) => {
  const random = Rand.of(Rand.seed("line"));
  const line = makeLine(reversed);
  let list = [];
  for (let ticket = 1; ticket <= 3000; ticket++) {
    const entry = { ticket, priority: random.integer(-2, 2) };
    join(line, entry);
    list.push(entry);
    list.sort((one, other) => other.priority - one.priority || one.ticket - other.ticket);
    if (random.bernoulli(0.4)) expect(takeFront(line)).toBe(reversed ? list.pop() : list.shift());
    const leaver = random.integer(1, ticket);
    expect(leave(line, leaver)).toBe(list.find((each) => each.ticket === leaver));
    list = list.filter((each) => each.ticket !== leaver);
  }
  expect(list.length).toBeGreaterThan(500);
  expect(line.slots.size).toBe(list.length);
});

test("operations on a long line look at few entries", () => {
  const line = makeLine();
  for (let ticket = 1; ticket <= 50_000; ticket++) join(line, { ticket, priority: 0 });
  let reads = 0;
  line.entries = new Proxy(line.entries, { get: (entries, key) => (reads++, entries[key]) });
  join(line, { ticket: 50_001, priority: 1 });
  leave(line, 20_000);
  expect(takeFront(line).ticket).toBe(50_001);
  expect(reads).toBeLessThan(500);
});
