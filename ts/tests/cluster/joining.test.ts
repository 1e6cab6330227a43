import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { connect, nkeys } from "@nats-io/transport-node";
import { defineModel } from "tidewarp";
import { join, simulate } from "tidewarp/cluster";
import { expect, onTestFinished, test } from "vitest";
import { couriers } from "../models/couriers.js";
import { describeWithTool } from "../tools.ts";
import { eventually, modelPath, rig } from "./rig.ts";

const brief = { nodes: 1, until: 1, waitSeconds: 60, silenceSeconds: 60 };

async function joined(model, options) {
  const node = await join(model, { workers: 1, ...options });
  onTestFinished(() => node.close());
  return node;
}

/** Nodes answer a search at their own pace, so this searches until the message has them all. */
function expectShortage(model, options, message) {
  return eventually(() =>
    expect(simulate(model, { ...brief, waitSeconds: 0.3, ...options })).rejects.toMatchObject({
      code: "ClusterFailed",
      message: expect.stringMatching(message),
    }),
  );
}

describeWithTool("joining a cluster", ["nats-server"], (natsServer) => {
  const { server, node, scratch, tidewarp } = rig(natsServer);

  /** A model in a folder of its own, whose handler calls a helper in another file. */
  async function copy(folder, step, lineEnd = "\n") {
    mkdirSync(scratch(folder));
    writeFileSync(scratch(`${folder}/step.js`), `export const step = ${step};${lineEnd}`);
    writeFileSync(
      scratch(`${folder}/model.js`),
      `import { defineModel } from "tidewarp";
      import { step } from "./step.js";
      export const model = defineModel({ url: import.meta.url, events: {} })
        .process("cell", { count: 1, init: () => ({ step }), on: {} });`,
    );
    return (await import(pathToFileURL(scratch(`${folder}/model.js`)).href)).model;
  }

  test("a node with another model, helper or version is refused by name", async () => {
    const { url: nats } = await server();
    const model = await copy("here", 1);
    await expectShortage(model, { nats }, /a free node .*: none has joined$/);
    await joined(await copy("elsewhere", 1, "\r\n"), { nats, name: "same" });
    await joined(await copy("edited", 2), { nats, name: "edited" });
    await joined(couriers, { nats, name: "foreign" });
    const older = await connect({ servers: nats });
    onTestFinished(() => older.close());
    older.subscribe("tidewarp.find", {
      callback(_, message) {
        message.respond("not an offer");
        message.respond(JSON.stringify({ id: "1", name: "old", version: "0.0.1", workers: 1 }));
      },
    });
    await expectShortage(
      model,
      { nats, nodes: 2 },
      /edited has another model \(model\.js .*; foreign has another model \(couriers\.js .*; old has Tidewarp 0\.0\.1, not .*; same is free$/,
    );
    expect((await simulate(model, { ...brief, nats })).states("cell")).toEqual([{ step: 1 }]);
    writeFileSync(scratch("elsewhere/step.js"), "export const step = 3;");
    await expectShortage(model, { nats }, /same has a model that changed after it joined/);
  });

  test("a password comes from the URL or the environment, and appears in no message", async () => {
    const { url, port } = await server(`authorization { user: ada, password: "open sesame" }`);
    await node(url, "a", modelPath("couriers.js"), ["--workers", "1"], {
      NATS_USER: "ada",
      NATS_PASSWORD: "open sesame",
    });
    expect((await simulate(couriers, { ...brief, nats: `nats://ada:open%20sesame@127.0.0.1:${port}` })).now).toBe(1);
    await expect(simulate(couriers, { ...brief, nats: `nats://ada:barley@127.0.0.1:${port}` })).rejects.toMatchObject({
      code: "ClusterFailed",
      message: `Could not connect to the NATS server at ${url}: Authorization Violation`,
    });
  });

  test("a subject that the server forbids is named", async () => {
    const { url } = await server(`authorization { users: [
      { user: deaf, password: a, permissions: { subscribe: { deny: "tidewarp.>" } } },
      { user: mute, password: a, permissions: { publish: { deny: "tidewarp.run.>" } } },
    ] }`);
    const as = (user) => ({ servers: url, user, pass: "a" });
    await expect(join(couriers, { nats: as("deaf") })).rejects.toThrow(/Permissions Violation .*tidewarp\.find/);
    await joined(couriers, { nats: as("mute") });
    await expect(simulate(couriers, { ...brief, nats: as("mute") })).rejects.toThrow(/Violation .*tidewarp\.run/);
  });

  test("a tls:// URL never falls back to plain text, and a stopped server is named", async () => {
    const plain = await server();
    await expect(join(couriers, { nats: `tls://127.0.0.1:${plain.port}` })).rejects.toThrow(/tls/);
    await plain.kill();
    await expect(join(couriers, { nats: plain.url })).rejects.toThrow(`${plain.url}: connection refused`);
  });

  describeWithTool("with TLS", ["openssl"], (openssl) => {
    test("certificates and an NKey are passed through", async () => {
      const [cert, key, nkeyFile] = ["cert.pem", "key.pem", "user.nk"].map(scratch);
      const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -addext";
      const names = "subjectAltName=DNS:localhost,IP:127.0.0.1";
      execFileSync(openssl, [...request.split(" "), names, "-keyout", key, "-out", cert], { stdio: "ignore" });
      const user = nkeys.createUser();
      writeFileSync(nkeyFile, `${Buffer.from(user.getSeed())}\n`);
      const { port } = await server(`tls { cert_file: "${cert}", key_file: "${key}", ca_file: "${cert}", verify: true }
        authorization { users: [{ nkey: ${user.getPublicKey()} }] }`);
      const servers = `tls://127.0.0.1:${port}`;
      const flags = ["--nats-ca", cert, "--nats-cert", cert, "--nats-key", key, "--nats-nkey", nkeyFile];
      await node(servers, "a", modelPath("couriers.js"), ["--workers", "1", ...flags]);
      const tls = { ca: readFileSync(cert, "utf8"), certFile: cert, keyFile: key };
      expect((await simulate(couriers, { ...brief, nats: { servers, tls, nkeyFile } })).now).toBe(1);
      await expect(join(couriers, { nats: { servers, nkeyFile } })).rejects.toThrow(/self.signed certificate/);
    });
  });

  test("bad options are refused", async () => {
    const { url: nats } = await server();
    const cases = [
      [{ nodes: 0 }, /nodes must be a whole number/],
      [{ workers: 2 }, /takes no workers/],
      [{ silenceSeconds: 0 }, /silenceSeconds must be/],
      [{ untill: 5 }, /cannot have "untill"/],
      [{ nats: nats.replace("nats", "http") }, /nats must give the server's URL/],
      [{ nats: { servers: nats, authenticator() {} } }, /Use credentialsFile/],
    ];
    for (const [options, message] of cases)
      await expect(simulate(couriers, { ...brief, nats, ...options })).rejects.toThrow(message);
    await expect(join(defineModel({ events: {} }), { nats })).rejects.toThrow(/needs url/);
    const commands = [
      [["--nodes", "2"], "--nodes needs --nats"],
      [["--nats", nats], "--nats needs --nodes"],
      [["--nats", nats, "--nodes", "2", "--workers", "2"], "--workers belongs to each node"],
    ];
    for (const [flags, message] of commands) {
      const run = tidewarp(["run", modelPath("couriers.js"), "--until", "1", ...flags]);
      expect([await run.ended, run.stderr]).toEqual([2, expect.stringContaining(message)]);
    }
  });
});
