import { DeskAt, EventAt, Size } from "../../assembly/layout.ts";
import { HandlerContext } from "../model/context.ts";
import type { Handler, TimerName } from "../model/definition.ts";
import { TidewarpError } from "../model/errors.ts";
import { type Views, viewsOf } from "../model/field-types.ts";
import type { JournalEntries } from "../model/loose-ends.ts";
import { type EventKey, initKey, readKey } from "../model/order.ts";
import { copyData } from "../model/plain-data.ts";
import type { Plan, Route } from "../model/plan.ts";
import type { SeedWords } from "../random/seed.ts";
import { FieldsForm } from "./fields-form.ts";
import { refusePromise, type StateForm } from "./form.ts";
import { Notes } from "./notes.ts";
import { immutableForm, mutableForm } from "./object-forms.ts";

/** An event as an object. */
export interface PlainEvent extends EventKey {
  target: number;
  route: Route;
  payload: unknown;
}

/** Reads the event whose record is at word `at`. Its payload shares `data`. */
export function readEvent(plan: Plan, views: Views, at: number, data: unknown[] | undefined): PlainEvent {
  const { time, depth, sentAt, sender, sequence } = readKey(views, at);
  const route = plan.routes[views.words[at + EventAt.Route / 4]];
  const target = views.words[at + EventAt.Target / 4];
  return { time, depth, sentAt, sender, sequence, target, route, payload: route.codec.read(views, at, data) };
}

export interface Send {
  to: number;
  time: number;
  type: string;
  payload: unknown;
  /** The timer's name, if the send armed one. */
  timer: TimerName | undefined;
}

/** All that one run of a handler did. */
export interface Outcome {
  state: unknown;
  sends: Send[];
  /** For each timer that it touched, the index of the send that is armed in the end, or -1 if none is. */
  timers: Map<TimerName, number>;
  outputs: unknown[];
  stopped: boolean;
}

/**
 * Runs handlers away from any kernel, on a desk of its own: for the sequential engine, silent replay, inverses,
 * commit callbacks and the divergence detector. Whatever a handler throws comes out with its process, time and type.
 */
export class Rehearsal {
  readonly ctx: HandlerContext;
  /** By the index of the kind. */
  readonly forms: readonly StateForm[];
  private readonly notes = new Notes();

  constructor(
    readonly plan: Plan,
    seed: SeedWords,
    /** The context of real runs. */
    twin?: HandlerContext,
  ) {
    const desk = viewsOf(new ArrayBuffer(twin ? Size.LargestEvent : DeskAt.End));
    this.ctx = new HandlerContext(plan, seed, desk, this.notes, twin);
    this.forms = plan.kinds.map((kind) => {
      const { fields, saving } = kind.definition;
      return fields ? new FieldsForm(plan, kind) : saving === "immutable" ? immutableForm : mutableForm;
    });
  }

  init(id: number): Outcome {
    const kind = this.plan.kindOf(id);
    this.#begin(initKey(id), id);
    try {
      return this.#outcome(this.forms[kind.index].init(kind.definition.init, this.ctx));
    } catch (thrown) {
      throw this.plan.blame(thrown, id, 0, "init");
    }
  }

  /** Runs an event's handler, which may change `state` in place, and reports what it did. */
  handle(event: PlainEvent, state: unknown): Outcome {
    return this.#outcome(this.replay(event, state));
  }

  /** Runs an event's handler for its effect on the state alone. */
  replay(event: PlainEvent, state: unknown): unknown {
    return this.#call(event.route.handler, event, state, undefined);
  }

  invert(event: PlainEvent, state: unknown, journal: JournalEntries | undefined): unknown {
    return this.#call(event.route.inverse!, event, state, journal);
  }

  /** Runs an event's commit callback, if it has one. */
  commit(event: PlainEvent, state: unknown): unknown {
    const { commit, kind } = event.route;
    if (commit === undefined) return state;
    const keepsState = kind.definition.saving === "immutable";
    const callback: Handler = (before, payload, ctx) => {
      const returned = commit(before, payload, ctx);
      if (this.ctx.hasActed) {
        throw new TidewarpError(
          "InvalidSend",
          "A commit callback cannot send, arm, output or stop: do that in the handler",
        );
      }
      refusePromise(returned);
      return keepsState ? (returned === undefined ? before : returned) : undefined;
    };
    return this.#call(callback, event, state, undefined);
  }

  #begin(key: EventKey, target: number): void {
    this.ctx.beginAt(key, target);
    this.notes.clear();
  }

  #call(handler: Handler, event: PlainEvent, state: unknown, journal: JournalEntries | undefined): unknown {
    const { route, target, payload } = event;
    this.#begin(event, target);
    if (journal !== undefined) for (const value of journal.values) this.ctx.journal.push(value);
    const own = route.codec.copy((route.codec.attached.length > 0 ? copyData(payload, route.type) : payload) as never);
    try {
      return this.forms[route.kind.index].apply(handler, state, own, this.ctx);
    } catch (thrown) {
      throw this.plan.blame(thrown, target, event.time, route.type);
    }
  }

  #outcome(state: unknown): Outcome {
    const { ctx, plan } = this;
    const { attachments, timerChanges, outputs = [] } = this.notes;
    const { words, doubles } = ctx.sends;
    const sends: Send[] = [];
    const sendOf = new Map<number, number>();
    ctx.eachDeskful((first, sendCount) => {
      for (let i = 0, at = first; i < sendCount; i++, at += plan.eventWords) {
        const { type, codec } = plan.routes[words[at + EventAt.Route / 4]];
        const handle = words[at + EventAt.Attachment / 4];
        if (handle < 0) sendOf.set(handle, sends.length);
        const payload = codec.read(ctx.sends, at, attachments.dataOf(handle));
        sends.push({ to: words[at + EventAt.Target / 4], time: doubles[at >> 1], type, payload, timer: undefined });
      }
    });
    const timers = new Map<TimerName, number>();
    for (const [name, handle] of timerChanges ?? []) {
      timers.set(name, sendOf.get(handle) ?? -1);
      if (handle !== 0) sends[sendOf.get(handle)!].timer = name;
    }
    return { state, sends, timers, outputs, stopped: ctx.looseEnds?.stopped ?? false };
  }
}
