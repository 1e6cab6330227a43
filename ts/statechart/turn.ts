import { show, TidewarpError } from "../model/errors.ts";
import type { MapLike } from "../model/map-like.ts";
import type { ActorRef } from "./actor-ref.ts";
import type { ActorSystem } from "./actor-system.ts";
import { Actor, Phase } from "./actor.ts";
import { CYCLE_SAMPLE, microstepLimit } from "./cascade.ts";
import type { Slot } from "./chart.ts";
import {
  type ActionArguments,
  type ChartEvent,
  joinPath,
  runsInVirtualTime,
  type Snapshot,
  type Transition,
} from "./machine.ts";
import { soleMatch } from "./sole-match.ts";
import { type Timer, Timers, type TimerTables } from "./timers.ts";

/** An actor between two turns. */
export interface RestingActor {
  readonly ref: ActorRef;
  readonly snapshot: Snapshot;
}

/** All that changes in a machine and the actors below it. */
export interface SystemState extends TimerTables {
  /** By address. */
  readonly actors: MapLike<number, RestingActor>;
  /** How many actors have been made besides the root. */
  spawned: number;
  /** Replaced, never changed. */
  systemIds: Readonly<Record<string, ActorRef>>;
}

/** What a chart runs in: a `Simulator`'s world or an engine's process. */
export interface Host {
  /** The second argument of the functions in `timers`. */
  readonly ctx?: unknown;
  arm(timer: Timer, delay: number, slot: Slot): void;
  disarm(name: string): void;
  /** An action that is not run. */
  action(type: string, params: unknown, args: Pick<ActionArguments, "context" | "event">): void;
  /** An actor that is not started. */
  invoke(ref: ActorRef, input: unknown): void;
  /** An actor's snapshot at the end of a turn. */
  keep?(snapshot: Snapshot): void;
}

/** One event from outside or one timer, and all that follows from it with no delay. */
export class Turn {
  readonly timers: Timers;
  private readonly actors = new Map<number, Actor>();
  private spareMicrosteps: number;
  private cycle: Set<string> | undefined;

  constructor(
    private readonly system: ActorSystem,
    readonly state: SystemState,
    readonly host: Host,
  ) {
    this.timers = new Timers(system, state, host);
    this.spareMicrosteps = microstepLimit(system.cascadeLimit);
  }

  /** Wakes an actor for the rest of the turn. */
  actor(ref: ActorRef): Actor {
    const { address } = ref.identity;
    let actor = this.actors.get(address);
    if (actor === undefined)
      this.actors.set(address, (actor = new Actor(this, ref, this.state.actors.get(address)?.snapshot)));
    return actor;
  }

  create(ref: ActorRef, input: unknown): Actor {
    return Object.assign(this.actor(ref), { phase: Phase.NotStarted, gone: false, input });
  }

  start(input: unknown): void {
    const root = this.create(this.system.root, input);
    root.initialise();
    root.start();
  }

  fire(timer: Timer): void {
    this.timers.complete(timer);
    const target = this.state.actors.get(timer.target);
    if (target !== undefined) this.actor(target.ref).receive(timer.event);
  }

  /** Delivers an event from outside. The result of an actor that was not started goes to whichever machine awaits it. */
  send(event: ChartEvent, to?: ActorRef): void {
    if (typeof event?.type !== "string") {
      const message = `An event must be an object with a type, such as { type: "start" }, not ${show(event)}`;
      throw new TidewarpError("InvalidSend", message, { value: event });
    }
    const [, result, id] = /^xstate\.(done|error)\.actor\.(.*)$/s.exec(event.type) ?? [];
    const awaited = id === undefined ? undefined : this.awaited(id, to);
    if (awaited === undefined) this.actor(to ?? this.system.root).receive(event);
    else this.actor(awaited).resolve(result as "done" | "error", event);
  }

  countMicrostep({ identity }: ActorRef, event: ChartEvent, transitions: readonly Transition[]): void {
    if (--this.spareMicrosteps >= CYCLE_SAMPLE) return;
    this.cycle ??= new Set();
    for (const { source, eventType } of transitions) {
      const state = joinPath(identity.path, source.path.join(".")) || "the root";
      this.cycle.add(`${state} (${eventType === "" ? "always" : `on ${event.type}`})`);
    }
    if (this.spareMicrosteps >= 0) return;
    const [chart, limit] = [this.system.chart.machine.id, microstepLimit(this.system.cascadeLimit)];
    const message = `Chart ${show(chart)} took over ${limit} transitions without coming to rest, going round ${[...this.cycle].join(", ")}. If that does end, set cascadeLimit above ${limit}`;
    throw new TidewarpError("CascadeLimitExceeded", message, { chart, limit });
  }

  finish(): void {
    for (const { self, snapshot, gone } of this.actors.values()) {
      if (gone) this.state.actors.delete(self.identity.address);
      else {
        this.host.keep?.(snapshot);
        this.state.actors.set(self.identity.address, { ref: self, snapshot });
      }
    }
  }

  private awaited(id: string, parent: ActorRef | undefined): ActorRef | undefined {
    const found: ActorRef[] = [];
    for (const { ref, snapshot } of this.state.actors.values()) {
      const waiting = ref.id === id && snapshot.status === "active" && !runsInVirtualTime(ref.logic);
      if (waiting && (parent === undefined || ref._parent === parent)) found.push(ref);
    }
    return soleMatch(
      found,
      (ref) => ref.identity.path,
      `The actor id ${show(id)}`,
      "Say which machine awaits it with { to }",
    );
  }
}
