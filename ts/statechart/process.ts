import { checkFunction, entriesOf } from "../model/check-definition.ts";
import type { Context, Count, Payload } from "../model/definition.ts";
import { show, TidewarpError } from "../model/errors.ts";
import { type AnyModel, defineModel, type Model, requireModel } from "../model/model.ts";
import type { ActorRef } from "./actor-ref.ts";
import { ActorSystem } from "./actor-system.ts";
import type { Duration } from "./duration.ts";
import { listenersOf } from "./listeners.ts";
import type { AnyMachine, ChartEvent, InputOf, MachineEventOf, SnapshotOf, Status } from "./machine.ts";
import { emptyState, restore, save, type SavedState } from "./saved-state.ts";
import type { Timer } from "./timers.ts";
import type { Host, SystemState, Turn } from "./turn.ts";

/** A chart's context and the event that it is handling. */
export interface ChartArguments<M extends AnyMachine> {
  readonly context: SnapshotOf<M>["context"];
  readonly event: ChartEvent;
}

/** How a machine meets the rest of a model. Every function here must be pure, as handlers are. */
export interface ChartDefinition<M extends AnyMachine, Params, Events, Ctx> {
  /** How many processes run the chart. */
  count: Count<Params>;
  /** Each process's `input`. */
  input?(ctx: Ctx): InputOf<M>;
  /** Durations of named delays. One unit of the model's time is one millisecond. */
  timers?: Record<string, Duration | ((args: ChartArguments<M>, ctx: Ctx) => Duration)>;
  /** What stands in for the machine's named actions. The others do nothing. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- a machine's type does not tell its actions' params by shape
  actions?: Record<string, (args: ChartArguments<M> & { readonly params: any }, ctx: Ctx) => void>;
  /** What stands in for starting a named promise, callback or observable. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- nor its actors' inputs
  actors?: Record<string, (args: { readonly id: string; readonly input: any }, ctx: Ctx) => void>;
  /** Turns a model's event into the chart's, or into none. By default it is `{ type, sender, ...payload }`. */
  on?: {
    [Type in keyof Events]?: (
      event: Payload<Events[Type]>,
      ctx: Ctx,
      state: ChartState<M>,
    ) => MachineEventOf<M> | undefined;
  };
  /** Raises the bound on transitions that follow one event with no delay. */
  cascadeLimit?: number;
}

/** The state of a process that runs a chart. It has further fields, for the library's use. */
export interface ChartState<M extends AnyMachine> {
  readonly value: SnapshotOf<M>["value"];
  readonly context: SnapshotOf<M>["context"];
  readonly status: Status;
  readonly output: SnapshotOf<M>["output"];
}

type Definition = ChartDefinition<AnyMachine, unknown, Record<string, unknown>, Context>;
type ChartHandler = (state: SavedState, event: Record<string, unknown>, ctx: Context) => SavedState;

const TIMER = "chart.timer";

/**
 * Returns a new model with one more kind of process, each running `machine`. Its timers are the engine's, and it hears
 * the model's events that it has a transition for.
 *
 * @example
 * const model = withChart(base, "client", machine, {
 *   count: 100_000,
 *   timers: { Timeout: "2 seconds" },
 *   actions: { request: (_, ctx) => ctx.send(ctx.id("server", 0), 20, "request") },
 * }).process("server", server);
 */
export function withChart<Params, Events, Output, States, Name extends string, M extends AnyMachine>(
  model: Model<Params, Events, Output, States>,
  name: Name,
  machine: M,
  definition: NoInfer<ChartDefinition<M, Params, Events, Context<Params, Events, Output>>>,
): Model<Params, Events, Output, States & Record<Name, ChartState<M>>>;
export function withChart(model: AnyModel, name: string, machine: unknown, definition: Definition): AnyModel {
  requireModel(model);
  entriesOf("InvalidModel", `Chart ${show(name)}`, definition, [
    "count",
    "input",
    "timers",
    "actions",
    "actors",
    "on",
    "cascadeLimit",
  ]);
  const system = new ActorSystem(machine, definition);
  checkFunctions(name, definition, {
    actions: [...system.gather((chart) => chart.actionNames()), "xstate.emit", "xstate.log", "xstate.sendTo"],
    actors: system.gather((chart) => chart.actorNames()),
    on: Object.keys(model.events),
  });

  function take(state: SystemState, ctx: Context, act: (turn: Turn) => void): SavedState {
    system.run(state, new ProcessHost(definition, ctx), act);
    return save(system, state);
  }

  const on: Record<string, ChartHandler> = {
    [TIMER]: (saved, { serial }, ctx) =>
      take(restore(system, saved), ctx, (turn) => {
        turn.fire(turn.state.timers.get(saved.timers.find((timer) => timer.serial === serial)!.name)!);
      }),
  };
  for (const [type, translate] of translations(model, system, definition)) {
    on[type] = (saved, payload, ctx) => {
      const event = translate(payload, ctx, saved);
      return event === undefined ? saved : take(restore(system, saved), ctx, (turn) => turn.send(event));
    };
  }
  const init = (ctx: Context): SavedState => take(emptyState(), ctx, (turn) => turn.start(definition.input?.(ctx)));

  const base = defineModel({
    url: model.url,
    params: model.params,
    events: { ...model.events, [TIMER]: { serial: "f64" } },
  });
  const kinds = [...model.kinds, { name, count: definition.count, saving: "immutable", init, on }];
  return kinds.reduce<Model>((grown, { name, ...kind }) => grown.process(name, kind as never), base as never);
}

/** The chart's timer behind a process's timer, given the type of its event and the process's state. */
export function chartTimerOf(name: string, type: string, state: unknown): Timer | undefined {
  return type === TIMER ? (state as SavedState).timers.find((timer) => timer.name === name) : undefined;
}

type Translation = (payload: Record<string, unknown>, ctx: Context, state: SavedState) => ChartEvent | undefined;

/** The model's events that the chart hears, and what each becomes. */
function translations(model: AnyModel, system: ActorSystem, definition: Definition): Map<string, Translation> {
  const heard = new Map(Object.entries(definition.on ?? {}) as unknown as [string, Translation][]);
  const listeners = listenersOf(system.chart.nodes);
  for (const [type, fields] of Object.entries(model.events)) {
    if (type === TIMER || heard.has(type) || listeners(type).length === 0) continue;
    if ("type" in fields) {
      const message = `The field "type" of ${show(type)} would hide the type of the chart's event: translate it in on.${type}`;
      throw new TidewarpError("InvalidModel", message, { value: type });
    }
    heard.set(type, (payload, ctx) => ({ type, sender: ctx.sender, ...payload }));
  }
  return heard;
}

function checkFunctions(name: string, definition: Definition, known: Record<string, string[]>): void {
  if (definition.input !== undefined) checkFunction(`${name}.input`, definition.input);
  for (const part of ["actions", "actors", "on"] as const) {
    for (const [key, given] of entriesOf("InvalidModel", `${name}.${part}`, definition[part] ?? {}, known[part])) {
      checkFunction(`${name}.${part}.${key}`, given);
    }
  }
}

class ProcessHost implements Host {
  constructor(
    private readonly definition: Definition,
    readonly ctx: Context,
  ) {}

  arm({ name, serial }: Timer, delay: number): void {
    this.ctx.arm(name, delay, TIMER, { serial });
  }

  disarm(name: string): void {
    this.ctx.disarm(name);
  }

  action(type: string, params: unknown, { context, event }: ChartArguments<AnyMachine>): void {
    const { actions } = this.definition;
    if (actions !== undefined && Object.hasOwn(actions, type)) actions[type]({ context, event, params }, this.ctx);
  }

  invoke({ identity: { id, sources } }: ActorRef, input: unknown): void {
    const src = sources.at(-1) ?? "";
    const { actors } = this.definition;
    if (actors !== undefined && Object.hasOwn(actors, src)) actors[src]({ id, input }, this.ctx);
  }
}
