// The entry of an exchange's thread.
import { setTimeout } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { connect, serverOf, watch } from "./connection.ts";
import { Courier } from "./courier.ts";
import type { ExchangeCommand, ExchangeNews, ExchangeSetup } from "./exchange.ts";
import { Mesh } from "./mesh.ts";
import { Relay } from "./relay.ts";

/** How long a farewell may take to reach the server. */
const FAREWELL_MILLISECONDS = 500;

const { nats, seat } = workerData as ExchangeSetup;
const { members, self } = seat;
const tell = (news: ExchangeNews, transfer: ArrayBuffer[] = []): void => parentPort!.postMessage(news, transfer);
const connection = await connect(nats);
let courier: Courier | undefined;

// No node has records to send before all have answered their launch, and so have a courier.
const mesh = new Mesh(connection, serverOf(nats), seat, {
  message(from, bytes) {
    if (from === 0 || self === 0) tell({ kind: "message", from, bytes }, [bytes.buffer]);
    else courier!.deliver(bytes);
  },
  drained: () => courier?.carry(),
  async ended(farewell) {
    await Promise.race([connection.flush().catch(() => {}), setTimeout(FAREWELL_MILLISECONDS)]);
    tell({ kind: "ended", farewell });
  },
});

function obey(command: ExchangeCommand): void {
  if (command.op === "send") mesh.channels.get(command.to)!.send(command.bytes);
  else if (command.op === "leave") mesh.leave(command.farewell);
  else startCourier(command).catch((error: unknown) => mesh.fail(error));
}

async function startCourier({ module, memory, settings }: Extract<ExchangeCommand, { op: "relay" }>): Promise<void> {
  const relay = new Relay(module, memory, settings, members[self], Math.max(mesh.frameBytes, 2 ** 16));
  const peers = [...mesh.channels].flatMap(([peer, channel]) => (peer > 0 ? { threads: members[peer], channel } : []));
  courier = new Courier(relay, memory, members[self], peers);
  await courier.run();
}

void watch(connection, nats, (error) => mesh.fail(error));
parentPort!.on("message", obey);
await connection.flush();
tell({ kind: "ready" });
