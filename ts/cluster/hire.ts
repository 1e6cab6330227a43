// Finds free nodes that have the model, and takes all that a run needs or none, so that coordinators cannot deadlock.
import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { NatsConnection } from "@nats-io/transport-node";
import { abortedBy } from "../engine/simulation.ts";
import { messageOf, TidewarpError } from "../model/errors.ts";
import { limits } from "../model/limits.ts";
import type { AnyModel } from "../model/model.ts";
import { clusterFailed, connect, type NatsOptions, resolveNats, serverOf, watch } from "./connection.ts";
import { difference, identify, type Identity, sourcesOf } from "./identity.ts";
import type { ClusterOptions } from "./options.ts";
import { type Hire, type HireReply, type Member, type Offer, readJson, subjects } from "./protocol.ts";
import { Team } from "./team.ts";

const ASK_MILLISECONDS = 100;
const REPLY_MILLISECONDS = 15_000;

export async function hire(model: AnyModel, options: Required<ClusterOptions>, signal?: AbortSignal): Promise<Team> {
  const nats = resolveNats(options.nats);
  const identity = await identify(model, await sourcesOf(model));
  const connection = await connect(nats);
  try {
    return await new Search(connection, nats, identity, options).run(signal);
  } finally {
    await connection.close();
  }
}

class Search {
  /** By id: the nodes that have answered, each with what keeps it from this run. */
  private readonly found = new Map<string, Offer & { obstacle: string | undefined; refused?: string }>();
  private failure: TidewarpError | undefined;
  private wake = (): void => {};

  constructor(
    private readonly connection: NatsConnection,
    private readonly nats: NatsOptions,
    private readonly identity: Identity,
    private readonly options: Required<ClusterOptions>,
  ) {}

  async run(signal: AbortSignal | undefined): Promise<Team> {
    const { connection, options } = this;
    const deadline = performance.now() + 1000 * options.waitSeconds;
    const reply = `${this.nats.inboxPrefix ?? "_INBOX"}.${randomUUID()}`;
    void watch(connection, this.nats, (error) => (this.failure ??= error));
    connection.subscribe(reply, { callback: (error, message) => void (error ?? this.note(readJson<Offer>(message))) });
    do {
      connection.publish(subjects.find, undefined, { reply });
      await Promise.race([setTimeout(ASK_MILLISECONDS), new Promise<void>((resolve) => (this.wake = resolve))]);
      if (signal?.aborted) throw abortedBy(signal);
      if (this.failure !== undefined) throw this.failure;
      if (this.free().length < options.nodes) continue;
      const team = await this.take(this.free().slice(0, options.nodes));
      if (team !== undefined) return team;
      await setTimeout(Math.random() * 4 * ASK_MILLISECONDS);
    } while (performance.now() < deadline);
    throw clusterFailed(this.explainShortage());
  }

  private note(offer: Offer | undefined): void {
    if (typeof offer?.id !== "string") return;
    const obstacle = difference(offer, this.identity) ?? (offer.busy ? "is busy" : undefined);
    this.found.set(offer.id, { ...this.found.get(offer.id), ...offer, obstacle });
    if (this.free().length >= this.options.nodes) this.wake();
  }

  /** Those that have refused come last. */
  private free(): Offer[] {
    const free = [...this.found.values()].filter(({ obstacle }) => obstacle === undefined);
    return free.sort((a, b) => Number(!!a.refused) - Number(!!b.refused) || a.name.localeCompare(b.name));
  }

  private async take(offers: Offer[]): Promise<Team | undefined> {
    const members: Member[] = [{ title: "The coordinator", first: 0, end: 0 }];
    for (const { name, workers } of offers)
      members.push({ title: `Node ${name}`, first: members.at(-1)!.end, end: members.at(-1)!.end + workers });
    const value = members.at(-1)!.end;
    if (value > limits.threads) {
      const message = `The ${offers.length} nodes have ${value} threads, and a run can have ${limits.threads}`;
      throw new TidewarpError("InvalidOption", message, { value });
    }
    const seat = { run: randomUUID(), members, self: 0, silenceSeconds: this.options.silenceSeconds };
    const team = new Team(this.nats, seat);
    const asked = offers.map(({ id }, rank) => this.ask(id, { ...seat, self: rank + 1, identity: this.identity }));
    const [error, ...accepted] = await Promise.all([team.exchange.ready, ...asked]);
    if (error === undefined && accepted.every(Boolean)) return team;
    await team.close(false);
    if (error !== undefined) throw error;
    return undefined;
  }

  private async ask(id: string, hire: Hire): Promise<boolean> {
    const { refusal } = await this.connection
      .request(subjects.hire(id), JSON.stringify(hire), { timeout: REPLY_MILLISECONDS })
      .then((message) => message.json<HireReply>())
      .catch((error: unknown) => ({ refusal: `did not answer (${messageOf(error)})` }));
    Object.assign(this.found.get(id)!, { obstacle: refusal, refused: refusal });
    return refusal === undefined;
  }

  private explainShortage(): string {
    const { nodes, waitSeconds } = this.options;
    const reasons = [...this.found.values()]
      .map(({ name, obstacle, refused }) => `${name} ${refused ?? obstacle ?? "is free"}`)
      .sort();
    const found = reasons.join("; ") || "none has joined";
    const wanted = nodes > 1 ? `${nodes} free nodes` : "a free node";
    return `Could not find ${wanted} with this model in ${waitSeconds} s, on the ${serverOf(this.nats)}: ${found}`;
  }
}
