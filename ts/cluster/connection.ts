import { readFile } from "node:fs/promises";
import { unescape } from "node:querystring";
import type { NatsConnection, NodeConnectionOptions } from "@nats-io/transport-node";
import { messageOf, TidewarpError } from "../model/errors.ts";

/** The NATS client's own options, less its functions, since the connection of a run lives on another thread. */
export interface NatsOptions extends Omit<NodeConnectionOptions, "authenticator" | "reconnectDelayHandler" | "port"> {
  servers: string | string[];
  /** The path of a `.creds` file. */
  credentialsFile?: string;
  /** The path of a file with an NKey seed. */
  nkeyFile?: string;
}

/** An outage is judged by silence, so the client never gives up, and tries again soon. */
const defaults = {
  name: "tidewarp",
  timeout: 5000,
  maxReconnectAttempts: -1,
  reconnectTimeWait: 200,
  reconnectJitterTLS: 200,
  pingInterval: 10_000,
} satisfies NodeConnectionOptions;

/** Moves what a URL says into the options: the client itself reads only its host and port. */
export function resolveNats(given: string | NatsOptions): NatsOptions {
  const options = typeof given === "string" ? { servers: given.split(",") } : given;
  const urls = [options?.servers ?? []].flat().map((server) => URL.parse(String(server).trim()));
  // The value stays out of the message, because it may hold a password.
  if (urls.length === 0 || !urls.every((url) => url?.hostname && /^(nats|tls):$/.test(url.protocol)))
    throw new TidewarpError("InvalidOption", "nats must give the server's URL, as nats://HOST:PORT or tls://HOST:PORT");
  const named = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name, value] of named) {
    if (typeof value === "function" || name === "authenticator")
      throw new TidewarpError(
        "InvalidOption",
        `nats.${name} cannot reach another thread. Use credentialsFile or nkeyFile`,
      );
  }
  const [user, pass] = [urls[0]!.username, urls[0]!.password].map((part) => unescape(part));
  return {
    ...defaults,
    ...Object.fromEntries(named),
    ...(pass ? { user, pass } : user && { token: user }),
    ...(urls.some((url) => url!.protocol === "tls:") && { tls: options.tls ?? {} }),
    servers: urls.map((url) => `${url!.protocol}//${url!.host}`),
  };
}

/** Names the server in a message. The options must be resolved, and so hold no password there. */
export function serverOf({ servers }: NatsOptions): string {
  return `NATS server at ${[servers].flat().join(", ")}`;
}

export async function connect(nats: NatsOptions): Promise<NatsConnection> {
  const client = await import("@nats-io/transport-node").catch((cause: unknown) => {
    throw clusterFailed("A cluster needs the NATS client: npm install @nats-io/transport-node", cause);
  });
  const { credentialsFile, nkeyFile, ...options } = nats;
  try {
    const authenticator = [];
    if (credentialsFile !== undefined) authenticator.push(client.credsAuthenticator(await readFile(credentialsFile)));
    if (nkeyFile !== undefined)
      authenticator.push(client.nkeyAuthenticator(Buffer.from((await readFile(nkeyFile, "utf8")).trim())));
    return await client.connect({ ...options, authenticator });
  } catch (cause) {
    throw clusterFailed(`Could not connect to the ${serverOf(nats)}: ${messageOf(cause)}`, cause);
  }
}

/** Calls `refused` when the server forbids a subject, or ends the connection for good. */
export async function watch(
  connection: NatsConnection,
  nats: NatsOptions,
  refused: (error: TidewarpError) => void,
): Promise<void> {
  const report = (cause: Error | void): void =>
    cause && refused(clusterFailed(`The ${serverOf(nats)} refused: ${cause.message}`, cause));
  void connection.closed().then(report);
  for await (const status of connection.status())
    if (status.type === "error" && status.error.name === "PermissionViolationError") report(status.error);
}

export function clusterFailed(message: string, cause?: unknown): TidewarpError {
  return new TidewarpError("ClusterFailed", message, cause === undefined ? {} : { cause });
}
