import { show, TidewarpError } from "../model/errors.ts";
import type { AnyModel, StatesOf } from "../model/model.ts";
import type { TypedArray } from "../model/plain-data.ts";
import type { Kind, Plan } from "../model/plan.ts";
import { fieldColumn, type Table } from "../state/table.ts";
import type { Counts } from "./protocol.ts";

/** The work done since `start`. Only `committed` is the same on any number of threads. */
export interface Stats extends Counts {
  /** The threads in use at the end. */
  workers: number;
  /** Wall time from the start of `init`, without pauses. */
  seconds: number;
  /** The most that was charged to `memoryLimit` at once. */
  peakBytes: number;
}

export interface Progress extends Stats {
  /** Everything before this virtual time has committed. */
  gvt: number;
  until: number;
  memoryBytes: number;
}

/** Where and why a run paused. */
export interface Pause {
  /** `"paused"` follows only a call of `pause()`. */
  reason: "until" | "empty" | "stopped" | "paused";
  now: number;
  stats: Stats;
  /** Why the run is on one thread, if `workers` did not ask for that. */
  whyOneThread: string | undefined;
}

/** By id: how many events each process committed, and how many events its stragglers and anti-messages undid. */
export interface Profile {
  events: Float64Array;
  undone: Float64Array;
}

type KindName<M> = keyof StatesOf<M> & string;

/** A pause with a copy of every state, which later runs do not change. */
export interface Result<M = AnyModel> extends Pause {
  /** The states of a kind as plain data, by index. */
  states<Name extends KindName<M>>(kind: Name): StatesOf<M>[Name][];
  state<Name extends KindName<M>>(kind: Name, index: number): StatesOf<M>[Name];
  /** One numeric field of every state of a kind. The values of an array field follow each other. */
  column<Name extends KindName<M>>(
    kind: Name,
    field: unknown extends StatesOf<M>[Name] ? string : keyof StatesOf<M>[Name] & string,
  ): Float64Array | Int32Array | Uint32Array | Uint8Array;
  /** Present with the `profile` option. */
  profile: Profile | undefined;
}

/** `tables` holds the states of each kind, sorted by id. */
export function makeResult(plan: Plan, pause: Pause, tables: Table[], profile: Profile | undefined): Result {
  const statesOf = new Map<Kind, unknown[]>();

  function stateAt(kind: Kind, index: number): unknown {
    const { columns, id } = tables[kind.index];
    if (kind.definition.fields === undefined) return columns.state[index];
    const state: Record<string, unknown> = {};
    for (const name in kind.definition.fields) {
      const type = kind.definition.fields[name];
      const column = columns[fieldColumn(name)];
      const width = column.length / id.length;
      state[name] =
        type === "bool"
          ? column[index] !== 0
          : typeof type === "string"
            ? column[index]
            : column.slice(index * width, (index + 1) * width);
    }
    return state;
  }

  return {
    ...pause,
    profile,
    states(name) {
      const kind = plan.kindNamed(name);
      if (!statesOf.has(kind))
        statesOf.set(
          kind,
          Array.from({ length: kind.end - kind.first }, (_, index) => stateAt(kind, index)),
        );
      return statesOf.get(kind)!;
    },
    state(name, index) {
      const kind = plan.kindNamed(name);
      return stateAt(kind, plan.id(name, index) - kind.first);
    },
    column(name, field) {
      const { columns } = tables[plan.kindNamed(name).index];
      const refuse = (value: unknown): never => {
        throw new TidewarpError(
          "InvalidArgument",
          `The field ${show(field)} of ${name} is ${show(value)}, not a number`,
          { value: field },
        );
      };
      if (columns.state === undefined)
        return ((columns[fieldColumn(field)] as TypedArray | undefined) ?? refuse(undefined)).slice() as Float64Array;
      return Float64Array.from(columns.state as Record<string, unknown>[], (state) => {
        const value = state?.[field];
        return typeof value === "number" || typeof value === "boolean" ? Number(value) : refuse(value);
      });
    },
  };
}
