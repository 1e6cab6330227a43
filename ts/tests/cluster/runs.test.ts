import { writeFileSync } from "node:fs";
import * as local from "tidewarp";
import * as cluster from "tidewarp/cluster";
import { simulateSequentially } from "tidewarp/testing";
import { beforeAll, expect, test } from "vitest";
import { firstDifference } from "../../model/difference.ts";
import { couriers } from "../models/couriers.js";
import { scramble } from "../models/scramble.js";
import { dealt } from "../modes.ts";
import { observe } from "../observe.ts";
import { describeWithTool } from "../tools.ts";
import { eventually, modelPath, rig } from "./rig.ts";

describeWithTool("runs on a cluster", ["nats-server"], (natsServer) => {
  const { server, node, scratch, launch, tidewarp } = rig(natsServer);
  let on;

  beforeAll(async () => {
    // A payload limit that most batches, and every checkpoint, exceed.
    const { url } = await server("max_payload: 4096");
    await Promise.all([
      ...["scramble-1", "scramble-3"].map((name) => node(url, name, modelPath("scramble.js"))),
      node(url, "scramble-2", modelPath("scramble.js"), ["--workers", "2"]),
      ...["a", "b"].map((name) => node(url, name, modelPath("couriers.js"))),
    ]);
    on = (nodes) => ({ nats: url, nodes, waitSeconds: 60, silenceSeconds: 60 });
  });

  async function expectSequential(model, options, mode) {
    const { seen } = await observe(simulateSequentially, model, options);
    const run = await observe(cluster.simulate, model, { ...options, ...mode });
    expect(firstDifference(seen, run.seen, "run"), run.error?.stack).toBeUndefined();
    return { ...seen, stats: run.stats };
  }

  test.each(["aggressive", "lazy"])("every feature gives the sequential result, %s", async (cancellation) => {
    const { stats, outputs } = await expectSequential(scramble, { until: 25 }, { ...on(3), cancellation });
    expect(stats.workers).toBe(4);
    expect(stats.rolledBack).toBeGreaterThan(0);
    expect(stats.antiMessages).toBeGreaterThan(0);
    expect(outputs.length).toBeGreaterThan(100);
  });

  test("stop() and an exception end a run at the same event, after the same outputs", async () => {
    const mode = { ...on(2), placement: dealt };
    const stopped = await expectSequential(scramble, { until: 200, params: { stops: 0.003 } }, mode);
    const failed = await expectSequential(scramble, { until: 200, params: { throws: 0.003 } }, mode);
    expect([stopped.reason, failed.error.code]).toEqual(["stopped", "HandlerFailed"]);
  });

  test("runs of one model and of another share the server, and wait for busy nodes", async () => {
    const runs = await Promise.all([
      expectSequential(scramble, { until: 5 }, on(2)),
      ...[1, 2].map((seed) => expectSequential(couriers, { until: 10, seed }, on(2))),
    ]);
    expect(runs[1].states).not.toEqual(runs[2].states);
  });

  test("injections, large payloads and checkpoints pass between any numbers of hosts", async () => {
    const body = { hops: 3, bytes: Uint8Array.from({ length: 2 ** 21 }, (_, index) => index % 251) };
    async function journey(legs) {
      const outputs = [];
      const onOutput = (...output) => void outputs.push(output);
      let from, result;
      for (const [leg, [{ start }, where]] of legs.entries()) {
        const simulation = await start(couriers, { ...where, from, onOutput });
        if (leg === 0) simulation.inject(0, 2.5, "parcel", { body });
        simulation.broadcast("desk", 4 * leg + 1, "hop", { token: leg });
        result = await simulation.runUntil(4 * leg + 4);
        from = await simulation.checkpoint();
        await simulation.close();
      }
      return { outputs, states: result.states("desk") };
    }
    const here = [local, { workers: 1 }];
    const travelled = await journey([[cluster, on(2)], [cluster, on(1)], here, [cluster, on(2)]]);
    expect(firstDifference(await journey([here, here, here, here]), travelled, "run")).toBeUndefined();
    expect(travelled.outputs.find(([row]) => row.bytes)[0].bytes.buffer.byteLength).toBe(2 ** 21);
  });

  test("a run shows its progress, pauses, and can be aborted", async () => {
    const controller = new AbortController();
    const shown = [];
    const onProgress = ({ gvt }) => shown.push(gvt);
    const simulation = await cluster.start(couriers, { ...on(2), onProgress, signal: controller.signal });
    const running = simulation.advanceTo();
    await eventually(() => expect(shown.at(-1)).toBeGreaterThan(0));
    simulation.pause();
    expect((await running).reason).toBe("paused");
    const endless = simulation.advanceTo();
    controller.abort();
    await expect(endless).rejects.toMatchObject({ code: "Aborted" });
  });

  test("a thread that exits fails the run with its node's name", async () => {
    const simulation = await cluster.start(couriers, on(2));
    simulation.inject(199, 1, "quit");
    await expect(simulation.runUntil(5)).rejects.toMatchObject({
      code: "WorkerFailed",
      message: "Node b: A thread exited with code 3",
    });
  });

  test("processes that outgrow one memory fit into two, and a node that runs out says so", async () => {
    const options = { until: 10, params: { desks: 600_000, every: 3000 } };
    const memoryLimit = 16 * 2 ** 20;
    await expect(cluster.simulate(couriers, { ...options, ...on(1), memoryLimit })).rejects.toMatchObject({
      code: "MemoryLimitExceeded",
      message: expect.stringMatching(/^Node [ab] failed: .*16 MiB/),
    });
    const results = [
      await cluster.simulate(couriers, { ...options, ...on(2), memoryLimit }),
      await local.simulate(couriers, { ...options, workers: 1 }),
    ];
    expect(firstDifference(...results.map((result) => result.column("desk", "hash")), "hash")).toBeUndefined();
    expect(results[0].stats.committed).toBeGreaterThan(1000);
  });

  test("replications give what they give on one machine", async () => {
    const options = {
      seeds: 5,
      scenarios: { few: { desks: 20 }, heavy: { weights: new Float64Array([1, 7]) } },
      until: 5,
      measure: (result) => result.states("desk"),
    };
    const runs = await cluster.replicate(couriers, { ...options, ...on(2) });
    expect(runs).toEqual(await local.replicate(couriers, { ...options, workers: 1 }));
    expect(runs).toHaveLength(10);
  });

  test("the command line replicates on nodes too", async () => {
    const command = ["replicate", modelPath("couriers.js"), "--until", "3", "--measure", "desk.hash", "--json"];
    const runs = [["--nats", on(2).nats, "--nodes", "2", "--wait", "60s"], []].map((where) =>
      tidewarp([...command, ...where]),
    );
    for (const run of runs) expect(await run.ended, run.stderr).toBe(0);
    expect(runs[0].stdout).toBe(runs[1].stdout);
    const lacking = tidewarp([...command, "--nats", on(3).nats, "--nodes", "3", "--wait", "100ms"]);
    expect([await lacking.ended, lacking.stderr]).toEqual([1, expect.stringContaining("Could not find 3 free nodes")]);
  });

  test("a coordinator may be busy for longer than the silence, and exits though it closes nothing", async () => {
    const script = scratch("busy.js");
    writeFileSync(
      script,
      `import { start } from "tidewarp/cluster";
      import { couriers } from ${JSON.stringify(new URL("../models/couriers.js", import.meta.url))};
      const simulation = await start(couriers, ${JSON.stringify({ ...on(2), silenceSeconds: 3 })});
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000);
      console.log((await simulation.advanceTo(2)).reason);`,
    );
    const running = launch(process.execPath, [script]);
    expect([await running.ended, running.stdout, running.stderr]).toEqual([0, "until\n", ""]);
  });
});
