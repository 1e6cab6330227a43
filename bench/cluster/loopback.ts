// A NATS server on loopback, and nodes as processes of their own.
import { type ChildProcess, fork, spawn } from "node:child_process";
import { on, once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

/** Of all nodes together, and of the server. */
export interface ProcessorTime {
  nodeSeconds: number;
  serverSeconds: number;
}

export interface Loopback {
  nats: string;
  /** What has been used so far. It needs Linux. */
  processorTime(): ProcessorTime;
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
    while (nodes.length < nodeCount) nodes.push(fork(new URL("node.ts", import.meta.url), [nats]));
    await Promise.all(nodes.map((node) => once(node, "message")));
    const processorTime = (): ProcessorTime => ({
      nodeSeconds: nodes.reduce((sum, node) => sum + processorSecondsOf(node), 0),
      serverSeconds: processorSecondsOf(server),
    });
    return await work({ nats, processorTime });
  } finally {
    for (const child of [...nodes, server]) child.kill();
  }
}

/** Fields 14 and 15 of `stat` are user and system time, in hundredths of a second. */
function processorSecondsOf({ pid }: ChildProcess): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}
