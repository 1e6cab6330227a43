import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { availableCores } from "#platform";
import type { Msg } from "@nats-io/transport-node";
import { refuseOption } from "../engine/options.ts";
import { refuseWhileImporting } from "../engine/simulation.ts";
import { kernelModule } from "../kernel/kernel.ts";
import { entriesOf } from "../model/check-definition.ts";
import { messageOf, type TidewarpError } from "../model/errors.ts";
import { limits } from "../model/limits.ts";
import type { AnyModel } from "../model/model.ts";
import { connect, type NatsOptions, resolveNats, serverOf, watch } from "./connection.ts";
import { difference, identify, sourcesOf } from "./identity.ts";
import { checkThreadCount } from "./options.ts";
import { type Hire, type HireReply, type Offer, readJson, subjects } from "./protocol.ts";
import { Shift } from "./shift.ts";

/** Options of `join`. */
export interface JoinOptions {
  /** The server's URL, or the options of the NATS client. There is no default. */
  nats: string | NatsOptions;
  /** How many threads this node gives to a run. Default: one for each core. */
  workers?: number;
  /** What messages call this node. Default: the host's name and the process id. */
  name?: string;
  /** Gets a line when the node has joined, and when each run begins and ends. */
  log?(line: string): void;
}

/** A host's place in a cluster. It keeps the program alive until it is closed. */
export interface ClusterNode {
  readonly name: string;
  /** Resolves when the node has left: to an error if the server turned it out. */
  readonly closed: Promise<TidewarpError | undefined>;
  /** Leaves the cluster. A run that is under way fails with this node's name. */
  close(): Promise<void>;
}

/**
 * Offers this host's threads to runs of `model`, one run at a time. Resolves when coordinators can find the node.
 *
 * @example
 * const node = await join(model, { nats: process.env.NATS_URL!, workers: 8 });
 * process.once("SIGTERM", () => node.close());
 */
export async function join(model: AnyModel, options: JoinOptions): Promise<ClusterNode> {
  refuseWhileImporting();
  entriesOf("InvalidOption", "The options", options, ["nats", "workers", "name", "log"]);
  const { workers = Math.min(availableCores(), limits.threads), name = `${hostname()}-${process.pid}`, log } = options;
  checkThreadCount("workers", workers);
  if (typeof name !== "string" || name.length === 0 || name.length > 100)
    refuseOption("name", "1 to 100 characters", name);
  if (log !== undefined && typeof log !== "function") refuseOption("log", "a function", log);
  const nats = resolveNats(options.nats);
  const sources = await sourcesOf(model);
  const identity = await identify(model, sources);
  const module = await kernelModule();
  const connection = await connect(nats);
  const id = randomUUID();
  let shift: Shift | undefined;
  let leaving: Promise<void> | undefined;
  let failure: TidewarpError | undefined;

  /** Resolves to a refusal, if there is one. */
  async function accept({ identity: wanted, ...seat }: Hire): Promise<string | undefined> {
    // Each run's threads import the model anew.
    const changed = difference(await identify(model, sources), identity) && "has a model that changed after it joined";
    const refusal = difference(identity, wanted) ?? changed ?? (shift || leaving ? "is busy" : undefined);
    if (refusal !== undefined) return refusal;
    const { exchange, ended } = (shift = new Shift(model, module, nats, seat));
    void ended.then((reason) => {
      shift = undefined;
      log?.(`Free again: ${reason.message}`);
    });
    log?.(`Working on run ${seat.run} as node ${seat.self} of ${seat.members.length - 1}`);
    const error = await exchange.ready;
    return error && `failed: ${error.message}`;
  }

  async function answerHire(message: Msg): Promise<void> {
    const refusal = await accept(readJson<Hire>(message)!).catch((error: unknown) => `failed: ${messageOf(error)}`);
    if (!connection.isClosed()) message.respond(JSON.stringify({ refusal } satisfies HireReply));
  }

  function answerFind(message: Msg): void {
    message.respond(JSON.stringify({ ...identity, id, name, workers, busy: shift !== undefined } satisfies Offer));
  }

  async function leave(): Promise<void> {
    await Promise.all([shift?.exchange.leave("left the cluster"), shift?.ended]);
    await connection.close();
  }

  const close = (): Promise<void> => (leaving ??= leave());
  const closed = connection.closed().then(async () => (await close(), failure));
  void watch(connection, nats, (error) => void ((failure ??= error), close()));
  connection.subscribe(subjects.find, { callback: (error, message) => void (error ?? answerFind(message)) });
  connection.subscribe(subjects.hire(id), { callback: (error, message) => void (error ?? answerHire(message)) });
  // The second round trip gives a refusal the time to be noticed. An outage now is like any later one.
  for (let trip = 0; trip < 2; trip++) await Promise.race([connection.flush().catch(() => {}), closed]);
  if (failure !== undefined) throw await closed;
  log?.(
    `Node ${name} joined the ${serverOf(nats)} with ${identity.file} on ${workers} thread${workers > 1 ? "s" : ""}`,
  );
  return { name, closed, close };
}
