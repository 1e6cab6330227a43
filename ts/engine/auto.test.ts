import { expect, test } from "vitest";
import { AutoChoice } from "./auto.ts";

/** Whether a long and quick run of this size is told to try threads. */
function triesThreads(size) {
  const choice = new AutoChoice();
  const reading = (step) => ({ milliseconds: 50 * step, committed: 1e6 * step, rolledBack: 0, gvt: step, until: 1e9 });
  return [0, 1, 2].some((step) => choice.advise({ ...reading(step), processes: 64, memoryShare: 0, ...size }));
}

/** A run that reports once a span. `timeFor` gives the virtual time that a span's events take. */
function reportingRun(until, spanMilliseconds, timeFor = (_eventCount) => 1) {
  const choice = new AutoChoice();
  const reading = {
    milliseconds: 0,
    committed: 0,
    rolledBack: 0,
    gvt: 0,
    until,
    processes: 1000,
    pendingEvents: 1000,
    memoryShare: 0,
  };
  const adviseAfter = (eventCount) => {
    reading.rolledBack += run.waste * eventCount;
    reading.milliseconds += spanMilliseconds;
    reading.committed += eventCount;
    reading.gvt += timeFor(eventCount);
    return choice.advise({ ...reading, busiestShare: run.busiestShare });
  };
  const move = () => choice.moved(reading.milliseconds, reading.milliseconds);
  const run = { choice, adviseAfter, move, waste: 0, busiestShare: 0.5 };
  return run;
}

test("a model with a few quick events pending is not tried on threads, and one with many is", () => {
  expect([64, 8192].map((pendingEvents) => triesThreads({ pendingEvents }))).toEqual([false, true]);
});

test("a few events that are slow only while their code is cold are not tried on threads, and ones that stay slow are", () => {
  const triesAt = (speedAt) => {
    const choice = new AutoChoice();
    const reading = { committed: 0, rolledBack: 0, until: 1e9, processes: 16, memoryShare: 0 };
    return Array.from({ length: 100 }).some((_, span) => {
      reading.committed += 30 * speedAt(30 * span);
      const pendingEvents = span % 10 === 9 ? 24 : 8;
      return choice.advise({ ...reading, pendingEvents, milliseconds: 30 * span, gvt: span });
    });
  };
  expect([(milliseconds) => Math.min(milliseconds, 1500), () => 50].map(triesAt)).toEqual([false, true]);
});

test("a run that has used much of its memory stays where it is", () => {
  expect([0.2, 0.3].map((memoryShare) => triesThreads({ pendingEvents: 8192, memoryShare }))).toEqual([true, false]);
});

test("a choice to go back stands, even if the run speeds up before it has moved", () => {
  const { adviseAfter, move } = reportingRun(200, 50);
  expect([1000, 1000].map(adviseAfter)).toEqual([false, true]);
  move();
  expect([10, 10, 10, 10, 10, 5000].map(adviseAfter)).toEqual([false, false, false, false, true, true]);
  move();
  expect([1000, 1000, 1000].map(adviseAfter)).toEqual([false, false, false]);
});

test("a long run gives slow starters more time than a short one does", () => {
  const spansUntilReturn = (until) => {
    const { adviseAfter, move } = reportingRun(until, 30, (eventCount) => eventCount);
    while (!adviseAfter(1000));
    move();
    return new Array(200).fill(500).findIndex(adviseAfter);
  };
  expect([100_000, 1_002_000, 1e12].map(spansUntilReturn)).toEqual([5, 40, 100]);
});

test("threads that start slowly win their trial if they keep gaining speed", () => {
  const { choice, adviseAfter, move } = reportingRun(100, 30);
  while (!adviseAfter(1000));
  move();
  expect([0, 10, 20, 50, 100, 200, 500, 900, 1400, 1400, 1400].map(adviseAfter)).not.toContain(true);
  expect(choice.isTrying).toBe(false);
});

test("a trial that is lost too late to go back ends", () => {
  const { choice, adviseAfter, move } = reportingRun(33, 30, (eventCount) => (eventCount < 1000 ? 4 : 1));
  while (!adviseAfter(1000));
  move();
  expect(Array.from({ length: 8 }, () => adviseAfter(500))).not.toContain(true);
  expect(choice.isTrying).toBe(false);
});

test("one lucky span does not win a trial", () => {
  const { adviseAfter, move } = reportingRun(200, 30);
  while (!adviseAfter(1000));
  move();
  expect(Array.from({ length: 30 }, (_, span) => adviseAfter(span === 4 ? 1300 : 600))).toContain(true);
});

test("threads get as long to warm up as their rival took, unless they undo much or one does it all", () => {
  const losesWith = (trouble) => {
    const run = reportingRun(1e6, 30, (eventCount) => eventCount);
    for (let speed = 10; speed < 1000; speed *= 1.3) run.adviseAfter(speed);
    run.adviseAfter(1000);
    run.move();
    Object.assign(run, trouble);
    return [...new Array(28).fill(300), 1500, 1500, 1500].some(run.adviseAfter);
  };
  expect([{}, { waste: 0.1 }, { busiestShare: 0.9 }].map(losesWith)).toEqual([false, true, true]);
});

test("a move is called off if the run is nearly over when the threads are ready", () => {
  const confirmsAfter = (spans) => {
    const { choice, adviseAfter } = reportingRun(40, 30);
    while (!adviseAfter(100));
    for (let span = 0; span < spans; span++) adviseAfter(span < 5 ? 100 : 1000);
    return choice.confirm();
  };
  expect([8, 30].map(confirmsAfter)).toEqual([true, false]);
});
