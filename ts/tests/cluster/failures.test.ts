// Each failure strikes a run of the command line that writes rows and checkpoints.
import { existsSync, readFileSync, statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { describeWithTool } from "../tools.ts";
import { eventually, modelPath, rig } from "./rig.ts";

const model = modelPath("couriers.js");

describeWithTool("failures of a cluster", ["nats-server"], (natsServer) => {
  const { server, node, cable, scratch, tidewarp } = rig(natsServer);
  let nats, wire, a, b;

  beforeAll(async () => {
    nats = await server();
    wire = await cable(nats);
    [a, b] = await Promise.all([node(nats.url, "a", model), node(wire.url, "b", model)]);
  });

  const filesOf = (name) => ["--out", scratch(`${name}.csv`), "--checkpoint", scratch(`${name}.checkpoint`)];
  const onNodes = (count) => ["--nats", nats.url, "--nodes", `${count}`, "--wait", "60s"];
  const rowsOf = (name) => (existsSync(scratch(`${name}.csv`)) ? readFileSync(scratch(`${name}.csv`), "utf8") : "");

  async function moreRows(name) {
    const { length } = rowsOf(name);
    await eventually(() => expect(rowsOf(name).length).toBeGreaterThan(length));
  }

  /** Starts a run without an end, and waits until it has rows in a checkpoint. */
  async function begin(name, silence) {
    a.stderr = b.stderr = "";
    const run = tidewarp(["run", model, ...onNodes(2), ...filesOf(name), "--every", "200ms", "--silence", silence]);
    await eventually(() => expect(rowsOf(name).length, run.stderr).toBeGreaterThan(500));
    for (let saves = 0; saves < 2; saves++) {
      const saved = () => statSync(scratch(`${name}.checkpoint`)).mtimeMs;
      const before = saved();
      await eventually(() => expect(saved(), run.stderr).toBeGreaterThan(before));
    }
    return run;
  }

  /** Resumes to a little after the last row, and compares with a run that nothing broke. */
  async function expectToResume(name, where) {
    const until = `${Math.ceil(Number(rowsOf(name).split("\n").at(-2).split(",")[0])) + 20}`;
    const resume = ["--resume", scratch(`${name}.checkpoint`)];
    const runs = [
      tidewarp(["run", model, ...where, ...filesOf(name), ...resume, "--until", until, "--json"]),
      tidewarp(["run", model, "--workers", "1", "--out", scratch(`${name}-whole.csv`), "--until", until, "--json"]),
    ];
    for (const run of runs) expect(await run.ended, run.stderr).toBe(0);
    expect(rowsOf(name) === rowsOf(`${name}-whole`)).toBe(true);
    const [resumed, whole] = runs.map(({ stdout }) => JSON.parse(stdout).stats.committed);
    expect(resumed).toBeLessThan(whole);
  }

  test("a killed node is named, the other becomes free, and the run resumes on that one", async () => {
    const run = await begin("node", "2s");
    await b.kill();
    expect(await run.ended).toBe(1);
    expect(run.stderr).toContain("ClusterFailed: Node b was silent for 2 s");
    await expectToResume("node", onNodes(1));
    b = await node(wire.url, "b", model);
  });

  test("a killed coordinator frees its nodes, and the run resumes on them", async () => {
    await (await begin("coordinator", "2s")).kill();
    for (const each of [a, b]) await each.says(/Free again: The coordinator was silent/);
    await expectToResume("coordinator", onNodes(2));
  });

  test("a run rides out a restart of the server and a short cut, which lose frames", async () => {
    const run = await begin("outage", "60s");
    await nats.kill();
    nats = await server("", nats.port);
    for (let times = 0; times < 2; times++) await moreRows("outage");
    wire.cut();
    await setTimeout(300);
    wire.mend();
    await moreRows("outage");
    expect(await run.kill("SIGTERM"), run.stderr).toBe(143);
    await expectToResume("outage", ["--workers", "1"]);
  });

  test("a server that stays down is named, and the nodes come back with it", async () => {
    const run = await begin("server", "2s");
    await nats.kill();
    expect(await run.ended).toBe(1);
    expect(run.stderr).toContain(`The coordinator lost the NATS server at ${nats.url}`);
    nats = await server("", nats.port);
    await expectToResume("server", onNodes(2));
  });

  test("a cut link ends the run on both sides, and its node comes back when it is mended", async () => {
    const run = await begin("link", "2s");
    wire.cut();
    expect(await run.ended).toBe(1);
    expect(run.stderr).toContain("Node b was silent for 2 s: it has ended, or its link is cut");
    await b.says(/Free again: Node b lost the NATS server/);
    wire.mend();
    await expectToResume("link", onNodes(2));
  });

  test("a node that is told to leave says so at once", async () => {
    const run = await begin("leave", "600s");
    expect(await a.kill("SIGTERM")).toBe(143);
    expect(await run.ended).toBe(1);
    expect(run.stderr).toContain("Node a left the cluster");
  });
});
