import { Simulator } from "tidewarp/testing";
import { expect, test } from "vitest";
import { retry } from "./machine.ts";

const waiting = Simulator.make(retry, { input: { attempts: 4, firstWait: 500 } }).send({ type: "start" });
const requestTimes = (world) =>
  world.trace.filter(({ actions }) => actions?.[0].type === "request").map(({ at }) => at);

test("with no answer it waits twice as long each time, then gives up", () => {
  const world = waiting.advance("1 hour");
  expect(requestTimes(world)).toEqual([0, 2500, 5500, 9500]);
  expect(world.snapshot.value).toBe("GaveUp");
});

test("a refusal does not wait for the timeout", () => {
  const world = waiting.advance(40).send({ type: "busy", attempt: 1 });
  expect(world.armed).toEqual([{ path: "BackingOff.BackOff", deadline: 540 }]);
});

test("a late answer ends the back-off, and a late refusal is ignored", () => {
  const timedOut = waiting.fireTimer("Timeout");
  expect(requestTimes(timedOut.send({ type: "answer" }).advance("1 hour"))).toEqual([0]);
  expect(timedOut.advanceToNext().send({ type: "busy", attempt: 1 }).snapshot.value).toBe("Waiting");
});
