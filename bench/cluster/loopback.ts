// A NATS server on loopback, and nodes as processes of their own.
import { type ChildProcess, fork, spawn } from "node:child_process";
import { on, once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

export interface Loopback {
  nats: string;
  /** The processor time so far of all nodes, and of the server. It needs Linux. */
  cpuSeconds(): { nodes: number; server: number };
}

export async function onLoopback<T>(nodeCount: number, work: (cluster: Loopback) => Promise<T>): Promise<T> {
  const server = spawn("nats-server", ["--addr", "127.0.0.1", "--port", "-1"]);
  const nodes: ChildProcess[] = [];
  try {
    await once(server, "spawn");
    let nats = "";
    for await (const [line] of on(createInterface(server.stderr), "line")) {
      nats = line.replace(/.*client connections on /, "nats://");
      if (nats !== line) break;
    }
    while (nodes.length < nodeCount)
      nodes.push(fork(new URL("node.ts", import.meta.url), [nats], { execArgv: ["--import", "tsx"] }));
    await Promise.all(nodes.map((node) => once(node, "message")));
    const cpuSeconds: Loopback["cpuSeconds"] = () => ({
      nodes: nodes.reduce((sum, node) => sum + cpuSecondsOf(node), 0),
      server: cpuSecondsOf(server),
    });
    return await work({ nats, cpuSeconds });
  } finally {
    for (const child of [...nodes, server]) child.kill();
  }
}

/** Fields 14 and 15 of `stat` are user and system time, in hundredths of a second. */
function cpuSecondsOf({ pid }: ChildProcess): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}
