// A real NATS server on loopback, nodes as processes of their own, and a cable that can be cut.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, vi } from "vitest";

const build = fileURLToPath(new URL("../../../build", import.meta.url));
export const modelPath = (name) => fileURLToPath(new URL(`../models/${name}`, import.meta.url));
export const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 20 });

/** Call in a suite, at whose end all that it started ends. */
export function rig(natsServer) {
  const cleanUps = [];
  afterAll(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });
  let folder;
  let serverCount = 0;

  /** A path inside the package, where a model can import "tidewarp". */
  function scratch(name) {
    if (folder === undefined) {
      folder = mkdtempSync(join(build, "cluster-"));
      cleanUps.push(() => rmSync(folder, { recursive: true }));
    }
    return join(folder, name);
  }

  function launch(command, args, env = {}) {
    const child = spawn(command, args, { env: { ...process.env, ...env } });
    const ended = once(child, "close").then(([code]) => code);
    const running = {
      stdout: "",
      stderr: "",
      ended,
      kill: (signal = "SIGKILL") => (child.kill(signal), ended),
      async says(pattern) {
        await eventually(() => {
          if (!pattern.test(running.stderr) && child.exitCode === null) throw new Error(running.stderr);
        });
        return pattern.exec(running.stderr) ?? Promise.reject(new Error(`It ended with: ${running.stderr}`));
      },
    };
    for (const stream of ["stdout", "stderr"]) child[stream].on("data", (text) => (running[stream] += text));
    cleanUps.push(running.kill);
    return running;
  }

  const tidewarp = (args, env) => launch(process.execPath, [join(build, "node/bin.js"), ...args], env);

  async function server(configuration = "", port = -1) {
    const file = scratch(`server-${serverCount++}.conf`);
    writeFileSync(file, `listen: "127.0.0.1:${port}"\n${configuration}`);
    const running = launch(natsServer, ["--config", file]);
    port = Number((await running.says(/client connections on 127\.0\.0\.1:(\d+)[^]*Server is ready/))[1]);
    return Object.assign(running, { port, url: `nats://127.0.0.1:${port}` });
  }

  async function node(url, name, model, flags = ["--workers", "1"], env = {}) {
    const running = tidewarp(["join", model, "--nats", url, "--name", name, ...flags], env);
    await running.says(/joined/);
    return running;
  }

  /** A way to the server. While it is cut, it swallows all that is sent; mending it breaks those connections. */
  async function cable({ port }) {
    const sockets = new Set();
    let isCut = false;
    const listener = createServer({ noDelay: true }, (near) => {
      const far = connect({ port, host: "127.0.0.1", noDelay: true });
      for (const [from, to] of [
        [near, far],
        [far, near],
      ]) {
        sockets.add(from);
        from.on("data", (bytes) => isCut || to.write(bytes));
        from.on("close", () => isCut || to.destroy());
        from.on("error", () => {});
      }
    });
    await once(listener.listen(0, "127.0.0.1"), "listening");
    const mend = () => {
      isCut = false;
      for (const socket of sockets) socket.destroy();
    };
    cleanUps.push(() => (mend(), listener.close()));
    return { url: `nats://127.0.0.1:${listener.address().port}`, cut: () => (isCut = true), mend };
  }

  return { scratch, launch, tidewarp, server, node, cable };
}
