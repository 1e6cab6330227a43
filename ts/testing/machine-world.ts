import { refuse, requireOptions } from "../model/arguments.ts";
import { entriesOf } from "../model/check-definition.ts";
import { show } from "../model/errors.ts";
import { ActorRef } from "../statechart/actor-ref.ts";
import { ActorSystem } from "../statechart/actor-system.ts";
import { GONE } from "../statechart/actor.ts";
import type { Duration } from "../statechart/duration.ts";
import type { AnyMachine, InputOf, MachineEventOf, Snapshot, SnapshotOf } from "../statechart/machine.ts";
import type { ChartArguments } from "../statechart/process.ts";
import { soleMatch } from "../statechart/sole-match.ts";
import { swapInside } from "../statechart/swap-inside.ts";
import { emptyMoment, timersOf } from "./draft.ts";
import { type Instant, timeOf } from "./instant.ts";
import { type MachineState, MachineSubject } from "./machine-subject.ts";
import { type ArmedTimer, endsIn, type FireOptions, operate, World } from "./world.ts";

export interface MachineWorldOptions<M extends AnyMachine> {
  /** Durations of named delays, in this machine and those below it. They override the machines' own. */
  timers?: Record<string, Duration | ((args: ChartArguments<M>) => Duration)>;
  /** The first value of `now`. Default: 0. */
  startAt?: Instant;
  /** How many timers may fire in one advance. Default: 256. */
  cascadeLimit?: number;
  /** The machine's `input`. */
  input?: InputOf<M>;
}

/** An XState machine at one moment. */
export class MachineWorld<M extends AnyMachine> extends World<undefined, MachineSubject> {
  #snapshot: Snapshot | undefined;

  static make<M extends AnyMachine>(machine: M, options: MachineWorldOptions<M>): MachineWorld<M> {
    entriesOf("InvalidOption", "The options of a machine's Simulator", options, [
      "timers",
      "startAt",
      "cascadeLimit",
      "input",
    ]);
    const subject = new MachineSubject(new ActorSystem(machine, options));
    const time = timeOf(options.startAt ?? 0, "startAt", "InvalidOption");
    const key = { time, depth: 0, sentAt: time, sender: -1, sequence: 0 };
    const moment = operate(subject, emptyMoment(time), "make", (draft) =>
      draft.begin(0, key, subject.start(time, options.input)),
    );
    return new MachineWorld(subject, moment);
  }

  get armed(): ArmedTimer[] {
    const timers = timersOf(this.moment.processes.values());
    return timers.map((timer) => ({ path: this.subject.pathsOf(timer)[0], deadline: timer.time }));
  }

  /** XState's snapshot, with `value`, `context`, `matches` and the rest. Its children show this world too. */
  get snapshot(): SnapshotOf<M> {
    return (this.#snapshot ??= this.view(0)) as SnapshotOf<M>;
  }

  /**
   * Delivers an event now, to the machine or to the actor whose path ends in `to`.
   *
   * @example
   * world.send({ type: "submit" }).send({ type: "xstate.done.actor.save", output: 42 });
   */
  send(event: MachineEventOf<M>, options: { to?: string } = {}): this {
    requireOptions("send", options, ["to"]);
    const to = options.to === undefined ? undefined : this.find(options.to);
    return this.operate("send", (draft) => draft.inject(0, undefined, { event, to }));
  }

  /**
   * Fires the timer whose path ends in `name` now, without moving the clock.
   *
   * @example
   * world.fireTimer("Deadline", { within: "Right" });
   */
  fireTimer(name: string, options: FireOptions = {}): this {
    return this.fire(0, name, options);
  }

  private get systemState(): MachineState {
    return this.moment.processes.get(0)!.state as MachineState;
  }

  private find(name: string): ActorRef {
    const pathOf = (ref: ActorRef): string => ref.identity.path;
    const refs = [...this.systemState.actors.values()].map(({ ref }) => ref).filter((ref) => ref._parent !== undefined);
    const found = refs.filter((ref) => ref.id === name || endsIn(pathOf(ref), name));
    return (
      soleMatch(found, pathOf, `The actor ${show(name)}`, "Give more of its path") ??
      refuse("send", "to", `the path of an actor (${refs.map(pathOf).join(", ") || "there is none"})`, name)
    );
  }

  private view(address: number): Snapshot {
    const { actors, spawned } = this.systemState;
    const snapshot = actors.get(address)?.snapshot ?? GONE;
    if (spawned === 0) return snapshot;
    return swapInside(snapshot, (found) =>
      found instanceof ActorRef
        ? Object.assign(Object.create(found), { getSnapshot: () => this.view(found.identity.address) })
        : undefined,
    );
  }
}
