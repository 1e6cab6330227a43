import { describe, expect, test } from "vitest";
import { Rand } from "../random/rand.ts";
import { Resource } from "./index.ts";

/** A tiny event list that runs jobs `{ at, length, amount }` through a resource. */
function shop(capacity, jobs) {
  const resource = Resource.make(0, capacity);
  const ends = [];
  const events = [{ time: jobs[0].at, job: 0 }];
  const schedule = (event) => events.splice(events.findLastIndex(({ time }) => time <= event.time) + 1, 0, event);
  function runUntil(until) {
    while (events[0]?.time < until) {
      const { time, job, ticket } = events.shift();
      if (job + 1 < jobs.length) schedule({ time: jobs[job + 1].at, job: job + 1 });
      const change = ticket
        ? Resource.release(resource, time, ticket)
        : Resource.request(resource, time, job, { amount: jobs[job].amount });
      if (ticket) ends[change.claim.data] = time;
      for (const claim of change.granted) schedule({ time: time + jobs[claim.data].length, ticket: claim.ticket });
    }
    return ends;
  }
  return { resource, runUntil };
}

const names = ({ granted, preempted }) => [granted, preempted].map((claims) => claims.map(({ data }) => data).join());

describe("with an event list", () => {
  test("two servers, arrivals at 0, 2, 4 and 6, service 5", () => {
    const jobs = [0, 2, 4, 6].map((at) => ({ at, length: 5 }));
    const { resource, runUntil } = shop(2, jobs);
    expect(runUntil(Infinity)).toEqual([5, 7, 10, 12]);
    expect(Resource.summary(resource, 20)).toMatchObject({
      released: 4,
      utilization: 0.5,
      wait: { count: 4, mean: 0.5 },
      queueLength: { mean: 0.1, max: 1 },
    });
  });

  test("capacity 10: a request for 1 does not overtake one for 7", () => {
    const jobs = [7, 7, 1].map((amount, at) => ({ at, amount, length: 10 }));
    expect(shop(10, jobs).runUntil(Infinity)).toEqual([10, 20, 20]);
  });

  test("jobs of 5 and 11, read twice at 10: one is done and one is under way", () => {
    const jobs = [5, 11].map((length) => ({ at: 0, length }));
    const { resource, runUntil } = shop(2, jobs);
    runUntil(10);
    const before = structuredClone(resource);
    for (let read = 0; read < 2; read++) {
      expect(Resource.summary(resource, 10)).toMatchObject({ released: 1, holding: 1, utilization: 0.75 });
    }
    expect(resource).toEqual(before);
    expect(runUntil(Infinity)).toEqual([5, 11]);
  });

  test("M/M/1 at load 0.8 waits 4, after a warm-up", () => {
    const random = Rand.of(Rand.seed("M/M/1"));
    const waits = Array.from({ length: 16 }, () => {
      let at = 0;
      const job = () => ({ at: (at += random.exponential(1.25)), length: random.exponential(1) });
      const { resource, runUntil } = shop(1, Array.from({ length: 9000 }, job));
      runUntil(500);
      Resource.reset(resource, 500);
      runUntil(10_000);
      const { wait, queueLength, busy } = Resource.summary(resource, 10_000);
      expect(busy.duration).toBeCloseTo(9500);
      expect(queueLength.area / wait.sum).toBeCloseTo(1, 1);
      return wait.mean;
    });
    const mean = waits.reduce((sum, wait) => sum + wait) / 16;
    const standardError = Math.hypot(...waits.map((wait) => wait - mean)) / Math.sqrt(15 * 16);
    expect(Math.abs(mean - 4)).toBeLessThan(4 * standardError);
  });
});

test("higher priorities go first, and equals in order of arrival", () => {
  const resource = Resource.make(0, 0);
  for (const [name, priority] of Object.entries({ a: 0, b: 2, c: -1, d: 2, e: 0 })) {
    Resource.request(resource, 0, name, { priority });
  }
  expect(Resource.waiting(resource)).toBe(5);
  expect(names(Resource.setCapacity(resource, 1, 5))).toEqual(["b,d,a,e,c", ""]);
});

test("reneging unblocks those behind, and does nothing once served", () => {
  const resource = Resource.make(0, 3);
  const [held, large] = [2, 3, 1].map((amount) => Resource.request(resource, 0, amount, { amount }).ticket);
  expect(Resource.renege(resource, 1, held)).toEqual({ claim: undefined, granted: [], preempted: [] });
  expect(Resource.renege(resource, 2, large)).toMatchObject({
    claim: { data: 3 },
    granted: [{ data: 1, grantedAt: 2 }],
  });
  expect([held, large].map((ticket) => Resource.status(resource, ticket))).toEqual(["holding", "gone"]);
  expect(Resource.summary(resource, 2).reneged).toBe(1);
});

describe("pre-emption", () => {
  function holding(capacity, claims) {
    const resource = Resource.make(0, capacity);
    for (const [name, [priority, amount]] of Object.entries(claims)) {
      Resource.request(resource, 0, name, { priority, amount });
    }
    return resource;
  }
  const urgent = (resource, amount) => Resource.request(resource, 1, "urgent", { priority: 5, amount, preempt: true });

  test("takes from the lowest priority, latest first", () => {
    expect(names(urgent(holding(3, { a: [0], b: [0], c: [1] }), 1))).toEqual(["urgent", "b"]);
  });

  test("evicts nobody if that would not be enough, and tries again when it would", () => {
    const resource = holding(2, { equal: [5], low: [0] });
    expect(names(urgent(resource, 2))).toEqual(["", ""]);
    expect(names(Resource.release(resource, 2, 1))).toEqual(["urgent", "low"]);
  });

  test("spares a small holder when a large one must go anyway", () => {
    expect(names(urgent(holding(5, { large: [1, 4], small: [0, 1] }), 4))).toEqual(["urgent", "large"]);
  });

  test("a requeued claim goes before later arrivals", () => {
    const resource = holding(1, { first: [0], second: [0] });
    const { ticket, preempted } = urgent(resource, 1);
    expect(() => Resource.release(resource, 1, preempted[0].ticket)).toThrow(/pre-empted\), not 1/);
    Resource.requeue(resource, 1, preempted[0]);
    expect(() => Resource.requeue(resource, 1, preempted[0])).toThrow(/neither waits nor holds/);
    expect(names(Resource.release(resource, 3, ticket))).toEqual(["first", ""]);
  });

  test("only a claim can be requeued, not another object with its ticket", () => {
    const resource = Resource.make(0, 1);
    const change = Resource.request(resource, 0, "first");
    urgent(resource, 1);
    expect(() => Resource.requeue(resource, 1, change)).toThrow(/the claim's amount .* not undefined/);
    expect(Resource.waiting(resource)).toBe(0);
  });

  test("a lower capacity lets holders finish, unless told to pre-empt", () => {
    const resource = holding(3, { a: [0], b: [0], c: [0], d: [0] });
    expect(names(Resource.setCapacity(resource, 1, 2))).toEqual(["", ""]);
    expect(names(Resource.release(resource, 2, 1))).toEqual(["", ""]);
    expect(names(Resource.setCapacity(resource, 3, 1, { preempt: true }))).toEqual(["", "c"]);
    expect(names(Resource.release(resource, 4, 2))).toEqual(["d", ""]);
    expect(Resource.summary(resource, 4)).toMatchObject({ preempted: 1, utilization: 9 / 8 });
  });
});

test("under random calls no claim or unit is lost, and a copy behaves as the original", () => {
  const random = Rand.of(Rand.seed("calls"));
  const resource = Resource.make(0, 6);
  let copy;
  const held = new Map();
  for (let now = 0; now < 3000; now++) {
    if (now % 100 === 0) copy = structuredClone(resource);
    const options = { amount: random.integer(1, 3), priority: random.integer(0, 3), preempt: random.bernoulli(0.5) };
    const [call, ...rest] = random.pick([
      ["request", "job", options],
      ["setCapacity", random.integer(0, 9), { preempt: options.preempt }],
      ...(held.size > 0 ? [["release", random.pick([...held.keys()])]] : []),
      ...(resource.lastTicket > 0 ? [["renege", Math.max(1, resource.lastTicket - random.integer(0, 3))]] : []),
    ]);
    const change = Resource[call](resource, now, ...rest);
    expect(Resource[call](copy, now, ...rest)).toEqual(change);
    if (call === "release") held.delete(rest[0]);
    for (const { ticket } of change.preempted) expect(held.delete(ticket)).toBe(true);
    for (const { ticket, amount } of change.granted) held.set(ticket, amount);
    expect(resource.inUse).toBe([...held.values()].reduce((sum, amount) => sum + amount, 0));
    if (change.granted.length > 0) expect(resource.inUse).toBeLessThanOrEqual(resource.capacity);
  }
  const { waiting, holding, released, reneged, preempted } = Resource.summary(resource, 3000);
  expect(waiting + holding + released + reneged + preempted).toBe(resource.lastTicket);
  expect(Math.min(released, reneged, preempted)).toBeGreaterThan(10);
});

test("a refused call names the cause and changes nothing", () => {
  const resource = Resource.make(5, 1);
  expect(() => Resource.make(2)).toThrow(/capacity .* not undefined/);
  expect(() => Resource.request(resource, 4, "job")).toThrow(/now .* not 4/);
  expect(() => Resource.request(resource, 6, "job", { amount: 0.5 })).toThrow(/amount .* not 0.5/);
  expect(() => Resource.request(resource, 6, "job", { priority: "high" })).toThrow(/priority .* not "high"/);
  expect(() => Resource.request(resource, 6, "job", { preemt: true })).toThrow(/not "preemt"/);
  expect(() => Resource.renege(resource, 6, undefined)).toThrow(/ticket .* not undefined/);
  expect(() => Resource.setCapacity(resource, 6, -1)).toThrow(/capacity .* not -1/);
  expect(() => Resource.setCapacity(resource, 6, 0, { preempt: "false" })).toThrow(/preempt .* not "false"/);
  expect(resource).toEqual(Resource.make(5, 1));
});
