import { checkKind, checkModelDefinition } from "./check-definition.ts";
import type {
  Context,
  EventSpecs,
  FieldData,
  FieldSpecs,
  KindDefinition,
  ModelDefinition,
  ProcessDefinition,
} from "./definition.ts";
import { show, TidewarpError } from "./errors.ts";
import { realm } from "./realm.ts";

declare const types: unique symbol;

/** A model: its parameters, its events and its kinds of process. Immutable. */
export interface Model<
  Params = unknown,
  Events = EventSpecs,
  Output = unknown,
  States = Record<string, unknown>,
> extends AnyModel {
  readonly [types]?: { params: Params; events: Events; output: Output; states: States };
  /** The defaults. */
  readonly params: Readonly<Params> & AnyModel["params"];

  /**
   * Returns a new model with one more kind of process. Ids run from 0 through the kinds in the order declared.
   *
   * @example
   * const model = base.process("counter", {
   *   count: 10,
   *   init: () => ({ ticks: 0 }),
   *   on: { tick(state) { state.ticks++; } },
   * });
   */
  process<
    Name extends string,
    // Handlers with annotated parameters are first checked against this default, before `init` has been looked at.
    State = never,
    const Fields extends FieldSpecs<Params> = FieldSpecs<Params>,
    Saving extends "copy" | "immutable" = "copy",
  >(
    name: Name,
    definition: ProcessDefinition<Params, Events, Output, State, Fields, Saving>,
  ): Model<
    Params,
    Events,
    Output,
    States & Record<Name, string extends keyof Fields ? OrEmpty<State> : FieldData<Fields>>
  >;
}

type OrEmpty<State> = [State] extends [never] ? Record<string, never> : State;

/** Any model, whatever its types. */
export interface AnyModel {
  readonly url: string | undefined;
  /** How many models had been made with this `url` before. It identifies the model on a thread that imports it. */
  readonly ordinal: number;
  readonly params: Readonly<Record<string, unknown>>;
  readonly events: EventSpecs;
  readonly kinds: readonly KindDefinition[];
}

type AnyTypes = {
  params: Record<string, unknown>;
  events: EventSpecs;
  output: unknown;
  states: Record<string, unknown>;
};
type TypesOf<M> = M extends { readonly [types]?: infer T } ? (unknown extends T ? AnyTypes : T) : AnyTypes;
type Part<M, Name extends string> = TypesOf<M> extends Record<Name, infer T> ? T : never;

export type ParamsOf<M> = Part<M, "params">;
export type EventsOf<M> = Part<M, "events">;
export type OutputOf<M> = Part<M, "output">;
/** The state of each kind, by name, as results show it. */
export type StatesOf<M> = Part<M, "states">;

/**
 * The type of `ctx` in a model's handlers, for helper functions.
 *
 * @example
 * function retry(ctx: ContextOf<typeof base>): void { ctx.send(ctx.self, 5, "tick"); }
 */
export type ContextOf<M> = Context<ParamsOf<M>, EventsOf<M>, OutputOf<M>>;

const brand = Symbol.for("tidewarp.model");

/**
 * Starts a model. Add kinds of process to it with `.process()`.
 *
 * @example
 * const base = defineModel({ url: import.meta.url, params: { rate: 2 }, events: { tick: {}, job: { size: "f64" } } });
 */
export function defineModel<
  const Events extends EventSpecs,
  Params extends object = Record<never, never>,
  Output = unknown,
>(definition: ModelDefinition<Params, Events, Output>): Model<Params, Events, Output, Record<never, never>> {
  checkModelDefinition(definition);
  const { url, params = {}, events } = definition;
  return assemble({ url: url?.toString(), params, events, kinds: [] }) as Model<Params, Events, Output, never>;
}

function assemble(parts: Omit<AnyModel, "ordinal">): AnyModel {
  const counts = realm().modelCounts;
  const ordinal = counts.get(parts.url) ?? 0;
  counts.set(parts.url, ordinal + 1);
  return Object.freeze({
    ...parts,
    ordinal,
    [brand]: true,
    process(name: string, definition: Omit<KindDefinition, "name">): AnyModel {
      checkKind(parts, name, definition);
      return assemble({ ...parts, kinds: [...parts.kinds, { ...definition, name }] });
    },
  });
}

/** Tells a model from anything else. */
export function isModel(candidate: unknown): candidate is AnyModel {
  return typeof candidate === "object" && candidate !== null && brand in candidate;
}

export function requireModel(candidate: unknown): void {
  if (isModel(candidate)) return;
  throw new TidewarpError("InvalidModel", `Expected a model made by defineModel, not ${show(candidate)}`, {
    value: candidate,
  });
}

/** The names and types that two copies of a model must share to work on one simulation. */
export function outlineOf(model: AnyModel): string {
  return JSON.stringify([
    model.events,
    model.kinds.map((kind) => [kind.name, kind.fields, kind.saving, Object.keys(kind.on)]),
  ]);
}
