import { defineModel, limits, simulate, value } from "tidewarp";
import { simulateSequentially } from "tidewarp/testing";
import { describe, expect, test } from "vitest";
import { faulty, tainted, tied } from "./models/engine-cases.js";
import { expectSequentialResult, observe, someModes } from "./modes.ts";

const twoModes = someModes.slice(0, 2);

describe("a handler's fault names its process, time and value, after the same outputs", () => {
  test.each([
    ["delay", -1e-6, "InvalidSend", /delay.*-0\.000001/],
    ["delay", NaN, "InvalidSend", /delay.*NaN/],
    ["delay", undefined, "InvalidSend", /delay.*undefined/],
    ["delay", "5", "InvalidSend", /delay.*"5"/],
    ["time", 6, "InvalidSend", /from now \(7\) on, not 6/],
    ["target", 6, "InvalidSend", /no process with id 6/],
    ["target", 0.5, "InvalidSend", /no process with id 0.5/],
    ["target", "1", "InvalidSend", /no process with id "1"/],
    ["type", "tock", "InvalidSend", /no event type "tock"/],
    ["type", "unheard", "InvalidSend", /cell\[0\].* has no handler for "unheard"/],
    ["payload", null, "InvalidSend", /must be an object with size/],
    ["size", 1.5, "InvalidSend", /tick\.size must be a whole number.*1\.5/],
    ["size", -1, "InvalidSend", /tick\.size must be a whole number.*-1/],
    ["field", 1.5, "InvalidState", /state\.count must be a whole number/],
    ["field", -1, "InvalidState", /state\.count must be a whole number/],
    ["field", 5n, "InvalidState", /not 5n/],
    ["element", 2 ** 32, "InvalidState", /state\.table\[1\] must be/],
    ["index", 4, "InvalidState", /state\.table has no index 4/],
    ["kind", "sell", "InvalidSend", /no kind of process named "sell"/],
    ["rank", 6, "InvalidSend", /no cell with index 6/],
    ["timer", null, "InvalidSend", /timer's name/],
  ])("%s %s", async (fault, bad, code, message) => {
    const params = { fault, value: bad };
    const { error, outputs } = await expectSequentialResult(faulty, { until: 20, params }, [{ workers: 1 }]);
    expect(error).toMatchObject({ code, process: 3, time: 7, type: "tick", message: expect.stringMatching(message) });
    expect(outputs).toHaveLength(6 * 6 + 2);
    const threaded = await observe(simulate, faulty, { until: 20, params, workers: 2 });
    expect(threaded.seen).toEqual({ error, outputs });
    expect(threaded.error.value).toBe(bad);
  });

  test.each([
    ["body", "NotPlainData", /note\.body\.list\[1\] is an instance of Date/],
    ["output", "NotPlainData", /output\.call is a function/],
    ["misspelt", "HandlerFailed", /cuont/],
    ["throws", "HandlerFailed", /out of range \(in "tick" of cell\[3\] \(process 3\) at time 7\)/],
    ["returns", "InvalidState", /"immutable"/],
    ["promise", "InvalidModel", /synchronous/],
  ])("%s", async (fault, code, message) => {
    const { error } = await expectSequentialResult(faulty, { until: 20, params: { fault } }, twoModes);
    expect(error).toMatchObject({ code, process: 3, time: 7, message: expect.stringMatching(message) });
  });

  test.each([1, 2])("the cause keeps its class and its stack on %i", async (workers) => {
    const { error } = await observe(simulate, faulty, { params: { fault: "throws" }, workers });
    expect(error.cause).toBeInstanceOf(RangeError);
    expect(error.cause.stack).toContain("engine-cases.js");
  });
});

describe("a state that is not plain data gives one error on any number of threads", () => {
  test.each([
    ["in a flat state, at once", { padding: 0 }, 100, { time: 7 }],
    ["in a large state, soon", { padding: 20 }, 100, { type: "tick" }],
    ["in a large state, at the end", { padding: 20 }, 12, { type: undefined }],
    ["from init", { inInit: true }, 100, { type: "init" }],
  ])("%s", async (_name, params, until, details) => {
    const runs = [];
    for (const mode of someModes) runs.push((await observe(simulate, tainted, { until, params, ...mode })).seen);
    expect(runs[0].error).toMatchObject({ code: "NotPlainData", process: 3, path: "state.job", ...details });
    expect(runs).toEqual(runs.map(() => runs[0]));
  });
});

describe("a bad model is refused where it is defined", () => {
  const base = defineModel({ events: { tick: {}, tock: {} } });
  const tick = () => {};
  test.each([
    [() => defineModel({ events: { tick: { size: "u8" } } }), /events\.tick\.size must be value\(\) or one of/],
    [() => defineModel({ event: {} }), /cannot have "event"/],
    [() => defineModel({ url: "./model.ts", events: {} }), /import\.meta\.url/],
    [() => base.process("a", { count: -1, on: {} }), /a\.count must be a whole number/],
    [() => base.process("a", { count: 1, on: { tack: tick } }), /a\.on cannot have "tack"/],
    [() => base.process("a", { count: 1, on: { tick: 5 } }), /a\.on\.tick must be a function/],
    [() => base.process("a", { count: 1, on: { async tick() {} } }), /a\.on\.tick must be synchronous.*Send an event/],
    [() => base.process("a", { count: 1, on: {} }).process("a", { count: 1, on: {} }), /already has a kind/],
    [() => base.process("a", { count: 1, on: { tick, tock: tick }, undo: { tick } }), /none for "tock"/],
    [() => base.process("a", { count: 1, on: { tick }, commit: { tock: tick } }), /a\.commit cannot have "tock"/],
    [() => base.process("a", { count: 1, on: {}, saving: "deep" }), /"copy" or "immutable"/],
    [() => base.process("a", { count: 1, on: {}, saving: "immutable", fields: {} }), /choose one way/],
    [() => base.process("a", { count: 1, on: {}, fields: { list: value() } }), /a\.fields\.list must be one of/],
  ])("%#: %2$s", (define, message) => {
    expect(define).toThrow(expect.objectContaining({ code: "InvalidModel", message: expect.stringMatching(message) }));
  });

  test.each([
    [{}, "InvalidModel", /made by defineModel/],
    [base.process("a", { count: () => 1.5, on: {} }), "InvalidModel", /a\.count must be/],
    [base.process("a", { count: limits.processes + 1, on: {} }), "InvalidModel", /the limit is/],
    [base.process("a", { count: 1, on: {}, init: () => 5 }), "InvalidState", /init must return an object/],
    [base.process("a", { count: 1, on: {}, fields: { n: "u32" }, init: () => ({ m: 1 }) }), "InvalidState", /"m"/],
    [
      base.process("a", { count: 1, on: {}, fields: { n: "u32" }, init: () => ({ n: -1 }) }),
      "InvalidState",
      /state\.n/,
    ],
    [base.process("a", { count: 1, on: {}, init: (ctx) => ctx.stop() }), "InvalidModel", /needs an event/],
  ])("or else where it starts, %#", async (model, code, message) => {
    await expect(simulate(model)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });
});

test.each([
  [{ until: -1 }, /until must be a number from 0 on, not -1/],
  [{ until: "10" }, /not "10"/],
  [{ untill: 10 }, /cannot have "untill"/],
  [{ seed: NaN }, /seed must be/],
  [{ workers: 0 }, /workers must be/],
  [{ workers: 257 }, /to 256/],
  [{ params: { cuont: 1 } }, /cannot have "cuont". Known names: count/],
  [{ cancellation: "eager" }, /"aggressive" or "lazy"/],
  [{ window: -1 }, /window must be/],
  [{ memoryLimit: 32 }, /bytes/],
  [{ workers: 2, placement: () => 2 }, /from 0 to 1, and gave 2 for process 0/],
  [{ onOutput: [] }, /must be a function/],
])("the options %o are refused", async (options, message) => {
  await expect(simulate(tied, options)).rejects.toMatchObject({
    code: "InvalidOption",
    message: expect.stringMatching(message),
  });
});

test("a string is no payload, even if it has the fields", async () => {
  const model = defineModel({ events: { note: { length: "u32" } } }).process("cell", {
    count: 1,
    init: (ctx) => ctx.send(ctx.self, 1, "note", "abc"),
    on: { note() {} },
  });
  await expect(simulate(model)).rejects.toMatchObject({ code: "InvalidSend", value: "abc" });
});

test("the sequential engine refuses what it would otherwise ignore, and takes the other options of simulate", () => {
  for (const options of [{ untill: 1 }, { until: "1" }, { until: 1, from: new Uint8Array(1) }])
    expect(() => simulateSequentially(tied, options)).toThrow(expect.objectContaining({ code: "InvalidOption" }));
  expect(simulateSequentially(tied, { until: 1, workers: 2, cancellation: "lazy" }).now).toBe(1);
});
