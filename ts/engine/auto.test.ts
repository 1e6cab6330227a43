import { expect, test } from "vitest";
import { AutoChoice } from "./auto.ts";

test("a model with a few quick events pending is not tried on threads, and one with many is", () => {
  const advice = (pendingEvents) => {
    const choice = new AutoChoice();
    const reading = (step) => ({ milliseconds: 50 * step, committed: 1e6 * step, gvt: step, until: 1e9 });
    return [0, 1, 2].some((step) => choice.advise({ ...reading(step), processes: 64, pendingEvents }));
  };
  expect([64, 8192].map(advice)).toEqual([false, true]);
});

test("a choice to go back stands, even if the run speeds up before it has moved", () => {
  const choice = new AutoChoice();
  const reading = { milliseconds: 0, committed: 0, gvt: 0, until: 60, processes: 1000, pendingEvents: 1000 };
  const adviseAfter = (eventCount) => {
    reading.milliseconds += 50;
    reading.committed += eventCount;
    reading.gvt++;
    return choice.advise({ ...reading });
  };
  const move = () => choice.moved(reading.milliseconds, reading.milliseconds);

  expect([1000, 1000].map(adviseAfter)).toEqual([false, true]);
  move();
  expect([10, 10, 10, 10, 5000].map(adviseAfter)).toEqual([false, false, false, true, true]);
  move();
  expect([1000, 1000, 1000].map(adviseAfter)).toEqual([false, false, false]);
});

test("a long run gives slow starters more time than a short one does", () => {
  const spansUntilReturn = (until) => {
    const choice = new AutoChoice();
    const reading = { milliseconds: 0, committed: 0, gvt: 0, until, processes: 1000, pendingEvents: 1000 };
    const adviseAfter = (eventCount) => {
      reading.milliseconds += 30;
      reading.committed += eventCount;
      reading.gvt += eventCount;
      return choice.advise({ ...reading });
    };
    while (!adviseAfter(1000));
    choice.moved(reading.milliseconds, reading.milliseconds);
    let spans = 0;
    while (!adviseAfter(500)) spans++;
    return spans;
  };
  expect([100_000, 1_002_000, 1e12].map(spansUntilReturn)).toEqual([5, 40, 100]);
});

test("a run that has used much of its memory stays where it is", () => {
  const advice = (memoryShare) => {
    const choice = new AutoChoice();
    const reading = (step) => ({ milliseconds: 50 * step, committed: 1e6 * step, gvt: step, until: 1e9, memoryShare });
    return [0, 1, 2].some((step) => choice.advise({ ...reading(step), processes: 64, pendingEvents: 8192 }));
  };
  expect([0.2, 0.3].map(advice)).toEqual([true, false]);
});

test("threads that start slowly win their trial if they keep gaining speed", () => {
  const choice = new AutoChoice();
  const reading = { milliseconds: 0, committed: 0, gvt: 0, until: 100, processes: 1000, pendingEvents: 1000 };
  const adviseAfter = (eventCount) => {
    reading.milliseconds += 30;
    reading.committed += eventCount;
    reading.gvt++;
    return choice.advise({ ...reading });
  };
  while (!adviseAfter(1000));
  choice.moved(reading.milliseconds, reading.milliseconds);
  expect([0, 10, 20, 50, 100, 200, 500, 900, 1400].map(adviseAfter)).not.toContain(true);
  expect(choice.isTrying).toBe(false);
});
