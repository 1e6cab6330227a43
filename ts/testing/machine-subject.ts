import type { TimerName } from "../model/definition.ts";
import { messageOf, show, TidewarpError } from "../model/errors.ts";
import { isWriteToFrozen, lockCollection } from "../model/plain-data.ts";
import type { Outcome, Send } from "../state/rehearsal.ts";
import type { ActorRef } from "../statechart/actor-ref.ts";
import type { ActorSystem } from "../statechart/actor-system.ts";
import type { Slot } from "../statechart/chart.ts";
import type { ChartEvent, Snapshot } from "../statechart/machine.ts";
import { isContainer } from "../statechart/swap-inside.ts";
import { fractionalDelayOf, type Timer } from "../statechart/timers.ts";
import type { Host, RestingActor, SystemState, Turn } from "../statechart/turn.ts";
import type { Subject } from "./draft.ts";
import { emptyMap, type PersistentMap } from "./persistent-map.ts";
import type { ScheduledEvent } from "./stepper.ts";
import type { TraceEntry } from "./trace.ts";

/** Unlike a process's, this state is not plain data, so a context may hold anything. */
export interface MachineState extends SystemState {
  actors: PersistentMap<number, RestingActor>;
  timers: PersistentMap<string, Timer>;
  cancellable: PersistentMap<string, Timer>;
}

/** The payload of an event from outside. */
export interface Injection {
  readonly event: ChartEvent;
  readonly to: ActorRef | undefined;
}

/** The payload of a timer. */
interface Firing {
  readonly timer: Timer;
  readonly slot: Slot;
}

/** A machine as the stepper sees it: one process, whose events need no routes. */
export class MachineSubject implements Subject<undefined> {
  readonly cascadeLimit: number;

  constructor(readonly system: ActorSystem) {
    this.cascadeLimit = system.cascadeLimit;
  }

  start(time: number, input: unknown): Outcome {
    const state = this.open(0, {
      actors: emptyMap(),
      timers: emptyMap(),
      cancellable: emptyMap(),
      serial: 0,
      spawned: 0,
      systemIds: {},
    });
    return this.take(state, time, "init", (turn) => turn.start(input));
  }

  routeTo(): undefined {}

  handle({ time, timer, payload }: ScheduledEvent<undefined>, state: MachineState): Outcome {
    if (timer !== undefined) {
      const firing = payload as Firing;
      return this.take(state, time, firing.slot.path, (turn) => turn.fire(firing.timer));
    }
    const { event, to } = payload as Injection;
    return this.take(state, time, event?.type, (turn) => turn.send(event, to));
  }

  open(_id: number, { actors, timers, cancellable, serial, spawned, systemIds }: MachineState): MachineState {
    return {
      actors: actors.asMutable(),
      timers: timers.asMutable(),
      cancellable: cancellable.asMutable(),
      serial,
      spawned,
      systemIds,
    };
  }

  close(state: MachineState): void {
    state.actors = state.actors.asImmutable();
    state.timers = state.timers.asImmutable();
    state.cancellable = state.cancellable.asImmutable();
  }

  nameOf(): string {
    return this.system.chart.machine.id;
  }

  pathsOf({ payload }: ScheduledEvent<undefined>): string[] {
    const { path, alias } = (payload as Firing).slot;
    return alias === undefined ? [path] : [path, alias];
  }

  numberOf({ payload }: ScheduledEvent<undefined>): number | undefined {
    const { slot, timer } = payload as Firing;
    return fractionalDelayOf(slot.path, timer);
  }

  annotate(entry: TraceEntry, _id: number, event: ScheduledEvent<undefined> | undefined, outcome: Outcome): void {
    const { actions, notStarted } = outcome as Recorder;
    if (entry.outcome === "Delivered") entry.event = (event!.payload as Injection).event.type;
    if (actions !== undefined) entry.actions = actions;
    if (notStarted !== undefined) entry.notStarted = notStarted;
  }

  private take(state: MachineState, time: number, type: string, act: (turn: Turn) => void): Outcome {
    const recorder = new Recorder(state, time);
    try {
      this.system.run(state, recorder, act);
    } catch (cause) {
      if (cause instanceof TidewarpError) throw cause;
      const details = { chart: this.nameOf(), time, type, cause };
      const message = `${messageOf(cause)} (in ${show(type)} of chart ${show(details.chart)} at time ${time})`;
      if (!isWriteToFrozen(cause)) throw new TidewarpError("HandlerFailed", message, details);
      throw new TidewarpError(
        "InvalidState",
        `A chart must not change its context in place, since earlier worlds share it: ${message}`,
        details,
      );
    }
    return recorder;
  }
}

/** Notes what one turn does. */
class Recorder implements Host, Outcome {
  readonly sends: Send[] = [];
  readonly timers = new Map<TimerName, number>();
  readonly outputs = [];
  readonly stopped = false;
  actions: TraceEntry["actions"];
  notStarted: TraceEntry["notStarted"];

  constructor(
    readonly state: MachineState,
    private readonly now: number,
  ) {}

  arm(timer: Timer, delay: number, slot: Slot): void {
    this.timers.set(timer.name, this.sends.length);
    this.sends.push({ to: 0, time: this.now + delay, type: "", payload: { timer, slot }, timer: timer.name });
  }

  disarm(name: string): void {
    this.timers.set(name, -1);
  }

  action(type: string, params: unknown): void {
    (this.actions ??= []).push(params === undefined ? { type } : { type, params });
  }

  invoke({ identity: { id, path } }: ActorRef, input: unknown): void {
    (this.notStarted ??= []).push({ id, path, input });
  }

  keep({ context }: Snapshot): void {
    freeze(context);
  }
}

/** Freezes the plain data of a context that is new, so that a later world cannot change this one. */
function freeze(value: unknown): void {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return;
  if (isContainer(value) || isDictionary(value)) Object.values(Object.freeze(value)).forEach(freeze);
  else if (value instanceof Map || value instanceof Set) {
    lockCollection(value);
    Object.freeze(value);
    value.forEach(freeze);
  }
}

/** An object with no prototype, as `Object.groupBy` makes. A module's namespace has none either, and cannot be frozen. */
function isDictionary(value: object): boolean {
  return Object.getPrototypeOf(value) === null && !(Symbol.toStringTag in value);
}
