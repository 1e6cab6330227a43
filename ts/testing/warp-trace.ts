import { EventAt, Notice } from "../../assembly/layout.ts";
import type { Views } from "../model/field-types.ts";
import type { EventKey } from "../model/order.ts";
import { copyData } from "../model/plain-data.ts";
import type { Plan } from "../model/plan.ts";
import { readEvent } from "../state/rehearsal.ts";

/** An event or an anti-message, with its order key. `sender` is -1 if it was injected. */
export interface WarpMessage extends Readonly<EventKey> {
  /** Names one physical send. An anti-message has the id of its twin; an event that is sent again gets a new one. */
  readonly id: number;
  readonly anti: boolean;
  readonly target: number;
  readonly type: string;
  readonly payload: unknown;
}

/** One thing that happened at a process. `docs/warp.md` describes each kind. */
export interface WarpEntry {
  readonly kind:
    | "injected"
    | "delivered"
    | "ran"
    | "sent"
    | "straggler"
    | "rolledBack"
    | "antiMessage"
    | "annihilated"
    | "withheld"
    | "matched"
    | "committed";
  readonly process: number;
  readonly message: WarpMessage;
}

const kindOfNotice: Record<Notice, WarpEntry["kind"]> = {
  [Notice.Started]: "ran",
  [Notice.Sent]: "sent",
  [Notice.Straggler]: "straggler",
  [Notice.Undone]: "rolledBack",
  [Notice.AntiMessage]: "antiMessage",
  [Notice.Annihilated]: "annihilated",
  [Notice.Held]: "withheld",
  [Notice.Matched]: "matched",
  [Notice.Committed]: "committed",
};

/** What has happened, and one object for each message, so that messages compare by identity. */
export class WarpTrace {
  readonly entries: WarpEntry[] = [];
  private readonly messages = new Map<number, [event: WarpMessage, anti: WarpMessage]>();

  constructor(private readonly plan: Plan) {}

  add(kind: WarpEntry["kind"], process: number, message: WarpMessage): void {
    this.entries.push({ kind, process, message });
  }

  addNotice(notice: Notice, process: number, message: WarpMessage): void {
    // The kernel shows a send just before it turns it into an anti-message.
    this.add(kindOfNotice[notice], process, notice === Notice.AntiMessage ? this.twinOf(message) : message);
  }

  twinOf({ id, anti }: WarpMessage): WarpMessage {
    return this.messages.get(id)![anti ? 0 : 1];
  }

  /** The message whose record is at word `at`. `data` counts only at first sight, when it is sent or injected. */
  read(views: Views, at: number, data?: unknown[]): WarpMessage {
    const word = (offset: EventAt): number => views.words[at + offset / 4];
    // Each kernel counts uids for itself, and an injected event takes one from its target.
    const numberedBy = word(EventAt.Sender) === 0 ? word(EventAt.Target) : word(EventAt.Sender) - 1;
    const id = (word(EventAt.Uid) >>> 1) * this.plan.processCount + numberedBy;
    if (!this.messages.has(id)) {
      const { route, payload, ...rest } = readEvent(this.plan, views, at, data);
      const event = { id, anti: false, ...rest, type: route.type, payload: copyData(payload, route.type) };
      this.messages.set(id, [Object.freeze(event), Object.freeze({ ...event, anti: true })]);
    }
    return this.messages.get(id)![1 - (word(EventAt.Uid) & 1)];
  }
}
