import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { deserialize } from "node:v8";
import CRC32 from "crc-32";
import { defineModel, simulate, start, value } from "tidewarp";
import { expect, onTestFinished, test } from "vitest";
import { firstDifference } from "../model/difference.ts";
import { archive, archiveOptions, menagerie, reachFixture } from "./models/archive.js";
import { scramble } from "./models/scramble.js";
import { dealt, observe } from "./modes.ts";

const fixture = readFileSync(new URL("./fixtures/version-1.checkpoint", import.meta.url));

async function saveAt(model, time, options = {}) {
  const simulation = await start(model, { workers: 1, ...options });
  await simulation.advanceTo(time);
  return simulation.checkpoint().finally(() => simulation.close());
}

/** Goes on from where the fixture was saved, past any stop, and gives all that shows. */
async function carryOn(simulation, outputs) {
  outputs.length = 0;
  simulation.inject(5, 30, "bare");
  let result;
  while ((result = await simulation.runUntil(40)).reason === "stopped");
  await simulation.close();
  return { outputs, states: archive.kinds.map(({ name }) => result.states(name)) };
}

async function openArchive(options) {
  const outputs = [];
  return [await start(archive, { ...options, onOutput: (...row) => void outputs.push(row) }), outputs];
}

test.each([1, 3])("the version 1 fixture and a checkpoint made today resume on %i threads", async (workers) => {
  const [unbroken, outputs] = await openArchive({ ...archiveOptions, workers: 4 - workers, placement: dealt });
  expect((await reachFixture(unbroken)).reason).toBe("stopped");
  const today = await unbroken.checkpoint({ rows: 7n });
  const expected = await carryOn(unbroken, outputs);
  // Pinned, since a change to the engine could move the unbroken and the resumed run alike.
  const trail = expected.outputs.map(([{ sender, draw }, time, id]) => [time, id, sender, draw]);
  expect([trail.length, CRC32.str(trail.join())]).toEqual([458, 1915982826]);
  for (const from of [fixture, today]) {
    const [resumed, outputs] = await openArchive({ from, workers });
    expect([resumed.now, resumed.note]).toEqual([9, { rows: 7n }]);
    expect(() => resumed.inject(0, 8.99, "bare")).toThrow(/would come before/);
    const seen = await carryOn(resumed, outputs);
    expect(firstDifference(expected, seen, "run")).toBeUndefined();
    const { all, extra } = seen.states[0][0];
    expect(firstDifference(menagerie(), extra, "extra")).toBeUndefined();
    expect([all.self === all, all.map.has(all.twice[1]), all.twice[2] === all.twice[3]]).toEqual([true, true, true]);
  }
});

test("saved at 50 on 4 threads and resumed in a new process on 1, a run equals the unbroken one", async () => {
  const options = { seed: 5, params: { ballast: 100 } };
  const { seen } = await observe(simulate, scramble, { ...options, until: 100, workers: 1 });
  const before = [];
  const onOutput = (...row) => void before.push(row);
  const folder = mkdtempSync(join(tmpdir(), "tidewarp-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "saved");
  writeFileSync(file, await saveAt(scramble, 50, { ...options, workers: 4, onOutput }));
  const script = `
    import { readFileSync } from "node:fs";
    import { serialize } from "node:v8";
    import { simulate } from "tidewarp";
    import { kinds, scramble } from "./ts/tests/models/scramble.js";
    const outputs = [];
    const from = readFileSync(process.argv[1]);
    const result = await simulate(scramble, { from, until: 100, workers: 1, onOutput: (...row) => outputs.push(row) });
    process.stdout.write(serialize({ outputs, states: kinds.map((kind) => result.states(kind)) }));`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script, file], {
    cwd: new URL("../..", import.meta.url),
    encoding: "buffer",
    maxBuffer: 2 ** 26,
  });
  const { outputs, states } = deserialize(stdout);
  expect(Math.min(before.length, outputs.length)).toBeGreaterThan(100);
  expect(firstDifference([seen.outputs, seen.states], [[...before, ...outputs], states], "run")).toBeUndefined();
});

test("forks are independent, and take another seed or other parameters while the rest stay", async () => {
  const params = { step: 0.25, timers: 0.5 };
  const from = await saveAt(scramble, 10, { seed: "first", params });
  const untouched = from.slice();
  const fork = async (options) => (await observe(simulate, scramble, { from, until: 20, ...options })).seen.states;
  const [same, reseeded, changed, restated] = await Promise.all(
    [{}, { seed: 0 }, { params: { fan: 0 } }, { seed: "first", params: { ...params, fan: 0 } }].map(fork),
  );
  expect(same).toEqual((await observe(simulate, scramble, { seed: "first", params, until: 20 })).seen.states);
  expect(reseeded).not.toEqual(same);
  expect(changed).not.toEqual(same);
  expect(changed).toEqual(restated);
  expect(from).toEqual(untouched);
  // A fork's own checkpoint holds its overrides.
  const second = await saveAt(scramble, 15, { from, seed: 0 });
  expect(await fork({ from: second })).toEqual(reseeded);
});

const refusal = (from, model = archive, params = {}) =>
  start(model, { from, params }).then(
    (simulation) => simulation.close(),
    (error) => `${error.code}: ${error.message}`,
  );

test("a checkpoint that is cut off, added to or damaged anywhere is refused", async () => {
  const places = [...Array(40).keys(), ...Array.from({ length: 60 }, (_, step) => fixture.length - 1 - 211 * step)];
  for (const at of places) {
    expect(await refusal(fixture.subarray(0, at))).toMatch(/^BadCheckpoint: .* cut off/);
    const damaged = Uint8Array.from(fixture);
    damaged[at] ^= 1 << (at % 8);
    expect(await refusal(damaged)).toMatch(at < 24 ? /^BadCheckpoint/ : /^BadCheckpoint: .* damaged/);
  }
  expect(await refusal(Buffer.concat([fixture, Buffer.from("\n")]))).toMatch(/bytes added/);
  expect(await refusal(Buffer.from("id,time\n1,2\n"))).toMatch(/^BadCheckpoint: .* not a Tidewarp checkpoint/);
  expect(await refusal(Buffer.from(fixture).fill(2, 8, 9))).toMatch(/format 2, .* reads up to 1/);
  expect(await refusal("run.checkpoint")).toMatch(/^InvalidOption: from must be the bytes/);
  const garbled = Buffer.from(fixture).fill(0x7b, 28, 29);
  garbled.writeInt32LE(CRC32.buf(garbled.subarray(24)), 12);
  expect(await refusal(garbled)).toMatch(/^BadCheckpoint: .* cannot be read/);
  expect(await refusal(Buffer.concat([Buffer.alloc(3), fixture]).subarray(3))).toBeUndefined();
});

/** A small model, and edits of it. */
function counters({ kind = "counter", params = { size: 2 }, events = {}, on = {}, ...definition } = {}) {
  const tick = (state, { step }, ctx) => {
    state.total += step * (ctx.params.gain ?? 1);
    ctx.send(ctx.self, 1, "tick", { step, odd: true });
  };
  const handlers = Object.entries({ ...on, tick: "tick" in on ? on.tick : tick, idle: "idle" in on ? on.idle : tick });
  return defineModel({ params, events: { idle: {}, tick: { step: "i32", odd: "bool" }, ...events } }).process(kind, {
    count: (params) => params.size,
    fields: { total: "i32", spare: "f64" },
    init(ctx) {
      ctx.send(ctx.self, 1, "tick", { step: 2, odd: false });
      return { total: 0 };
    },
    on: Object.fromEntries(handlers.filter(([, handler]) => handler)),
    ...definition,
  });
}

test.each([
  [{ kind: "other", count: (params) => params.size.length }, {}, /of another model: its kinds are "counter"/],
  [{}, { size: 3 }, /count of counter is 2 in the checkpoint, and 3/],
  [{ fields: undefined }, {}, /state of counter as { spare: f64, total: i32 }, and this model has an object/],
  [{ fields: { total: "u32", spare: "f64" } }, {}, /total: u32/],
  [{ events: { tick: { step: "f64", odd: "bool" } } }, {}, /"tick" events for counter as .* step: f64/],
  [{ on: { tick: undefined } }, {}, /"tick" events for counter, which this model does not handle/],
])("a checkpoint of another model is refused: %j %j", async (edits, params, message) => {
  const refused = await refusal(await saveAt(counters(), 5), counters(edits), params);
  expect(refused).toMatch(/^BadCheckpoint/);
  expect(refused).toMatch(message);
});

test("a model may gain parameters and handlers, lose unused ones, and reorder its fields", async () => {
  const from = await saveAt(counters({ params: { size: 2, old: 1 } }), 4.5);
  const edited = counters({
    params: { size: 9, gain: 10 },
    events: { early: { wide: "f64", wider: "f64" }, tick: { odd: "bool", step: "i32" } },
    on: { early() {}, idle: undefined },
    fields: { spare: "f64", total: "i32" },
  });
  expect([...(await simulate(edited, { from, until: 6.5 })).column("counter", "total")]).toEqual([48, 48]);
});

test("many rows, large states and typed arrays come back, and typed arrays take only their own bytes", async () => {
  const model = defineModel({ params: { table: new Uint32Array(0) }, events: { never: { body: value() } } }).process(
    "cell",
    {
      count: 3000,
      init(ctx) {
        ctx.send(ctx.self, 1, "never", { body: ctx.index });
        return { text: String(ctx.index).repeat(ctx.index < 8 ? 300_000 : 1), got: [] };
      },
      on: { never: (state, { body }, ctx) => void state.got.push(body, ctx.params.table.at(-1)) },
    },
  );
  const params = { table: new Uint32Array(2 ** 22).fill(9) };
  const from = await saveAt(model, 0, { params });
  expect(from.length).toBeLessThan(2 ** 24 + 3_000_000);
  expect((await simulate(model, { from })).states("cell")).toEqual((await simulate(model, { params })).states("cell"));
});

test("a note that is not plain data is refused, and the simulation goes on", async () => {
  const simulation = await start(counters());
  await expect(simulation.checkpoint({ at: new Date() })).rejects.toMatchObject({
    code: "NotPlainData",
    path: "note.at",
  });
  expect((await simulation.runUntil(2)).state("counter", 0).total).toBe(2);
  await simulation.close();
});

test("a whole number that does not fit in the event's record arrives as 0 for -0, with or without a checkpoint", async () => {
  const names = Array.from({ length: 30 }, (_, index) => `n${index}`);
  const all = (given) => Object.fromEntries(names.map((name) => [name, given]));
  const model = defineModel({ events: { signed: all("i32"), unsigned: all("u32") } }).process("cell", {
    count: 1,
    init(ctx) {
      for (const type of ["signed", "unsigned"]) ctx.send(0, 1, type, all(-0));
    },
    on: {
      signed: (state, event) => void (state.signed = event),
      unsigned: (state, event) => void (state.unsigned = event),
    },
  });
  const simulation = await start(model);
  onTestFinished(() => simulation.close());
  for (const from of [undefined, await simulation.checkpoint()])
    expect((await simulate(model, { from })).state("cell", 0)).toEqual({ signed: all(0), unsigned: all(0) });
});
