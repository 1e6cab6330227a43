// The types that users write models against.
import type { Random } from "../random/random.ts";
import type { FieldType, FieldValue } from "./field-types.ts";
import type { Value } from "./value.ts";

export type EventSpecs = Record<string, Record<string, FieldType | Value<unknown>>>;

/** The payload of an event whose fields are declared as `Spec`. */
export type Payload<Spec> = {
  -readonly [Name in keyof Spec]: Spec[Name] extends Value<infer T> ? T : FieldValue<Spec[Name]>;
};

/** An event with no fields needs no payload. */
export type PayloadArgument<Spec> = keyof Spec extends never
  ? [payload?: Record<string, never>]
  : [payload: Payload<Spec>];

export type TimerName = string | number;

/** All that a handler may know of the simulation, and all that it may do to it. Valid only during the call. */
export interface Context<Params = unknown, Events = EventSpecs, Output = unknown> {
  /** The virtual time of this event. */
  readonly now: number;
  /** This process's id. */
  readonly self: number;
  /** This process's index within its kind. */
  readonly index: number;
  /** The sender's id; -1 in `init` and for an injected event. */
  readonly sender: number;
  readonly params: Readonly<Params>;
  /** Draws keyed by the seed and this event. Other events do not shift them. */
  readonly random: Random;
  /** Draws keyed by the seed and `keys` alone, so that two scenarios can share them. */
  randomFor(...keys: (string | number)[]): Random;
  /** The id of a process. */
  id(kind: string, index: number): number;
  /** Schedules an event after `delay`, which may be 0. `Infinity` means never. */
  send<Type extends keyof Events & string>(
    to: number,
    delay: number,
    type: Type,
    ...payload: PayloadArgument<Events[Type]>
  ): void;
  /** Schedules an event at `time`, which may be now. */
  sendAt<Type extends keyof Events & string>(
    to: number,
    time: number,
    type: Type,
    ...payload: PayloadArgument<Events[Type]>
  ): void;
  /** Sets this process's timer called `name`, replacing any that is armed under that name. */
  arm<Type extends keyof Events & string>(
    name: TimerName,
    delay: number,
    type: Type,
    ...payload: PayloadArgument<Events[Type]>
  ): void;
  /** Cancels a timer. Does nothing if it is not armed. */
  disarm(name: TimerName): void;
  /** Hands a copy of `row` to `onOutput` once this event has committed. */
  output(row: Output): void;
  /** Pauses the run exactly after this event. */
  stop(): void;
  /** For kinds with `undo`: a handler pushes what it destroys, and its inverse pops it. */
  readonly journal: Journal;
}

export interface Journal {
  push(value: unknown): void;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- only the inverse knows what its handler pushed
  pop<T = any>(): T;
}

/** What a `commit` callback may read. It cannot schedule anything. */
export type CommitContext<Params> = Pick<Context<Params>, "now" | "self" | "index" | "sender" | "params" | "id">;

export type Count<Params> = number | ((params: Params) => number);
export type FieldSpecs<Params> = Record<string, FieldType | readonly [FieldType, Count<Params>]>;

/** An array in `fields` state. */
export interface FieldArray<T> {
  readonly length: number;
  get(index: number): T;
  set(index: number, value: T): void;
}

type Column<T> = T extends "i32"
  ? Int32Array
  : T extends "u32"
    ? Uint32Array
    : T extends "f64"
      ? Float64Array
      : Uint8Array;

/** `fields` state as handlers see it. */
export type FieldState<Fields> = {
  -readonly [Name in keyof Fields]: Fields[Name] extends readonly [infer T, unknown]
    ? FieldArray<FieldValue<T>>
    : FieldValue<Fields[Name]>;
};

/** `fields` state as results show it. */
export type FieldData<Fields> = {
  -readonly [Name in keyof Fields]: Fields[Name] extends readonly [infer T, unknown]
    ? Column<T>
    : FieldValue<Fields[Name]>;
};

type FirstValues<Fields> = {
  [Name in keyof Fields & string]?: Fields[Name] extends readonly [infer T, unknown]
    ? ArrayLike<FieldValue<T>>
    : FieldValue<Fields[Name]>;
};

type Handlers<Events, State, Ctx, Returned> = {
  [Type in keyof Events]?: (state: State, event: Payload<Events[Type]>, ctx: Ctx) => Returned;
};

// A kind that declares no fields leaves `Fields` at its default, which has an index signature.
type Seen<State, Fields> = NoInfer<string extends keyof Fields ? State : FieldState<Fields>>;

/** One kind of process. */
export interface ProcessDefinition<Params, Events, Output, State, Fields, Saving> {
  /** How many processes of this kind there are. */
  count: Count<Params>;
  /** The type of the state, where `init` does not tell it. */
  state?: Value<State>;
  /** Keeps the state as numbers in the kernel's memory: the fastest and smallest way. */
  fields?: Fields;
  /** `"copy"` (default): handlers change the state in place. `"immutable"`: they return the next state. */
  saving?: Saving;
  /** Runs at time 0, sends the first events and returns the first state. With `fields` it may set them in `state` instead. */
  init?(
    ctx: Context<Params, Events, Output>,
    state: NoInfer<string extends keyof Fields ? undefined : FieldState<Fields>>,
  ): string extends keyof Fields ? State : NoInfer<FirstValues<Fields>> | void;
  /** A pure, synchronous handler for each type of event that this kind receives. */
  on: Handlers<
    Events,
    Seen<State, Fields>,
    Context<Params, Events, Output>,
    NoInfer<Saving extends "immutable" ? ([State] extends [never] ? unknown : State) : void>
  >;
  /** The inverse of each handler. Rollback runs it in place of restoring a copy. */
  undo?: Handlers<Events, Seen<State, Fields>, Context<Params, Events, Output>, void>;
  /** Runs once for each event, when it can no longer be rolled back: the place for side effects. */
  commit?: Handlers<
    Events,
    Seen<State, Fields>,
    CommitContext<Params>,
    NoInfer<Saving extends "immutable" ? State | void : void>
  >;
}

/** The part of a model that all its kinds share. */
export interface ModelDefinition<Params, Events, Output> {
  /** `import.meta.url` of the module that exports the model. Threads import it; without it there is one thread. */
  url?: string | URL;
  /** The parameters and their defaults. */
  params?: Params;
  /** The fields of each type of event. */
  events: Events;
  /** The type of the rows given to `ctx.output`. */
  output?: Value<Output>;
}

/** A handler, inverse or commit callback, as the engine calls it. */
export type Handler = (state: unknown, event: unknown, ctx: unknown) => unknown;

/** A kind of process, as the engine reads it. */
export interface KindDefinition {
  readonly name: string;
  readonly count: Count<unknown>;
  readonly fields?: FieldSpecs<unknown>;
  readonly saving?: "copy" | "immutable";
  readonly init?: (ctx: unknown, state?: unknown) => unknown;
  readonly on: Readonly<Record<string, Handler>>;
  readonly undo?: Readonly<Record<string, Handler>>;
  readonly commit?: Readonly<Record<string, Handler>>;
}
