import { show, TidewarpError } from "../model/errors.ts";
import type { MapLike } from "../model/map-like.ts";
import type { ActorRef } from "./actor-ref.ts";
import type { ActorSystem } from "./actor-system.ts";
import type { Slot } from "./chart.ts";
import { type ChartEvent, isMachine, joinPath } from "./machine.ts";
import type { Host } from "./turn.ts";

/** An `after`, or a delayed `raise` or `sendTo`. */
export interface Timer {
  /** Its path; with `#` and its serial if that path was armed already. */
  readonly name: string;
  readonly serial: number;
  /** The addresses of the actor that armed it and of the one that it is for. */
  readonly owner: number;
  readonly target: number;
  /** What `cancel` finds it by: its owner and its id, if it has one. */
  readonly handle: string | undefined;
  readonly event: ChartEvent;
}

export interface TimerTables {
  /** By name. */
  readonly timers: MapLike<string, Timer>;
  /** By handle. As in XState, arming an id again leaves the earlier timer running, out of the reach of `cancel`. */
  readonly cancellable: MapLike<string, Timer>;
  /** How many timers have been armed. */
  serial: number;
}

/** XState's scheduler, on the host's clock. */
export class Timers {
  constructor(
    private readonly system: ActorSystem,
    private readonly tables: TimerTables,
    private readonly host: Host,
  ) {}

  arm(source: ActorRef, target: ActorRef, event: ChartEvent, delay: number, id: string | undefined): void {
    const { tables } = this;
    const slot = this.slotOf(source, id ?? event.type);
    if (!(delay >= 0)) {
      const message = `The delay of ${show(slot.path)} must be a number from 0 on, not ${show(delay)}`;
      throw new TidewarpError("InvalidSend", message, { value: delay });
    }
    if (delay === Infinity) return;
    const serial = ++tables.serial;
    const timer = {
      name: tables.timers.get(slot.path) === undefined ? slot.path : `${slot.path}#${serial}`,
      serial,
      owner: source.identity.address,
      target: target.identity.address,
      handle: id === undefined ? undefined : handleOf(source, id),
      event,
    };
    tables.timers.set(timer.name, timer);
    if (timer.handle !== undefined) tables.cancellable.set(timer.handle, timer);
    this.host.arm(timer, delay, slot);
  }

  cancel(source: ActorRef, id: string): void {
    const timer = this.tables.cancellable.get(handleOf(source, id));
    if (timer !== undefined) this.disarm(timer);
  }

  cancelAll({ identity }: ActorRef): void {
    for (const timer of [...this.tables.timers.values()]) if (timer.owner === identity.address) this.disarm(timer);
  }

  complete({ name, handle }: Timer): void {
    this.tables.timers.delete(name);
    if (handle !== undefined) this.tables.cancellable.delete(handle);
  }

  private disarm(timer: Timer): void {
    this.complete(timer);
    this.host.disarm(timer.name);
  }

  private slotOf({ identity, logic }: ActorRef, id: string): Slot {
    const slot = (isMachine(logic) && this.system.chartOf(logic).slots.get(id)) || { path: id, alias: undefined };
    if (identity.address === 0) return slot;
    return { path: joinPath(identity.path, slot.path), alias: slot.alias && joinPath(identity.path, slot.alias) };
  }
}

/** The delay that ends the path of an `after`, if it has a decimal point. `8.5` may also be the delay 5 of a state `8`. */
export function fractionalDelayOf(path: string, { event }: Timer): number | undefined {
  const [ending] = /\d+\.\d+$/.exec(path) ?? [];
  return ending !== undefined && event.type.startsWith(`xstate.after.${ending}.`) ? Number(ending) : undefined;
}

function handleOf({ identity }: ActorRef, id: string): string {
  return identity.address === 0 ? id : `\0${identity.address}.${id}`;
}
