// What the diagram shows, worked out from the kernel's trace alone. Moments are counted in moves.
import type { WarpEntry, WarpMessage } from "tidewarp/testing";
import { LANES, UNTIL } from "./model.ts";

export interface Mark {
  message: WarpMessage;
  status: "flying" | "queued" | "speculative" | "undone" | "committed" | "annihilated";
  since: number;
  sentInMove: number;
  /** When its anti-message left, if one has. */
  chasedInMove?: number;
  withheld?: boolean;
  matchedInMove?: number;
}

export interface Rollback {
  lane: number;
  from: number;
  to: number;
  since: number;
}

const statusAfter: Partial<Record<WarpEntry["kind"], Mark["status"]>> = {
  injected: "queued",
  ran: "speculative",
  rolledBack: "undone",
  committed: "committed",
  annihilated: "annihilated",
};

/** An anti-message is the quicker, so that it can catch its twin on the way. */
export const flightMoves = ({ anti }: { anti: boolean }) => (anti ? 2 : 4);

export class Scene {
  move = 0;
  readonly marks = new Map<number, Mark>();
  readonly rollbacks: Rollback[] = [];
  readonly counts = new Map<WarpEntry["kind"], number>();
  /** GVT and each process's own clock, after this move and before it. */
  now = { gvt: 0, clocks: LANES.map(() => 0) };
  before = this.now;

  begin(queued: WarpMessage[]): void {
    for (const message of queued) this.marks.set(message.id, { message, status: "queued", since: -9, sentInMove: -9 });
  }

  advance(entries: WarpEntry[], gvt: number): void {
    this.move++;
    for (const entry of entries) this.apply(entry);
    this.before = this.now;
    const clock = (lane: number) => this.having(lane, ["speculative", "committed"]).at(-1)?.time ?? 0;
    this.now = { gvt: Math.min(gvt, UNTIL), clocks: LANES.map((_, lane) => clock(lane)) };
  }

  sentInMove({ id, anti }: WarpMessage): number {
    return this.marks.get(id)![anti ? "chasedInMove" : "sentInMove"]!;
  }

  /** What a process has run and not committed, earliest first. */
  speculative(lane: number): WarpMessage[] {
    return this.having(lane, ["speculative"]);
  }

  private having(lane: number, statuses: Mark["status"][]): WarpMessage[] {
    return [...this.marks.values()]
      .filter(({ message, status }) => message.target === lane && statuses.includes(status))
      .map(({ message }) => message)
      .sort((a, b) => a.time - b.time);
  }

  private apply({ kind, process, message }: WarpEntry): void {
    const { move } = this;
    this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
    if (!this.marks.has(message.id))
      this.marks.set(message.id, { message, status: "flying", since: move, sentInMove: move });
    const mark = this.marks.get(message.id)!;
    const status = kind === "delivered" && !message.anti ? "queued" : statusAfter[kind];
    if (status) Object.assign(mark, { status, since: move });
    if (kind === "withheld") mark.withheld = true;
    if (kind === "matched") Object.assign(mark, { withheld: false, matchedInMove: move });
    if (kind === "antiMessage") Object.assign(mark, { withheld: false, chasedInMove: move });
    if (kind === "straggler")
      this.rollbacks.push({ lane: process, from: this.now.clocks[process], to: message.time, since: move });
  }
}
