import { Size } from "../../assembly/layout.ts";
import { entriesOf } from "../model/check-definition.ts";
import type { PayloadArgument, TimerName } from "../model/definition.ts";
import { attachedValues, captureValues } from "../model/attachments.ts";
import { viewsOf } from "../model/field-types.ts";
import type { AnyModel, EventsOf, OutputOf, ParamsOf, StatesOf } from "../model/model.ts";
import { initKey } from "../model/order.ts";
import { resolveParams } from "../model/params.ts";
import { freezeData } from "../model/plain-data.ts";
import { Plan, type Route } from "../model/plan.ts";
import { seedWords } from "../random/seed.ts";
import { type Outcome, Rehearsal } from "../state/rehearsal.ts";
import { checkCascadeLimit } from "../statechart/cascade.ts";
import { chartTimerOf } from "../statechart/process.ts";
import { fractionalDelayOf } from "../statechart/timers.ts";
import { emptyMoment, type Subject, timersOf } from "./draft.ts";
import type { ScheduledEvent } from "./stepper.ts";
import type { TraceEntry } from "./trace.ts";
import { type ArmedTimer, type FireOptions, operate, World } from "./world.ts";

export interface ModelWorldOptions<M> {
  seed?: number | string;
  params?: Partial<ParamsOf<M>>;
  /** How many timers may fire in one advance. Other events are not counted. Default: 256. */
  cascadeLimit?: number;
}

class ModelSubject extends Rehearsal implements Subject<Route> {
  constructor(
    plan: Plan,
    seed: number | string,
    readonly cascadeLimit: number,
  ) {
    super(plan, seedWords(seed));
  }

  routeTo(to: number, type: string): Route {
    return this.plan.routeTo(to, type);
  }

  open(id: number, state: unknown): unknown {
    return this.forms[this.plan.kindOf(id).index].copy(state);
  }

  nameOf(id: number): string {
    return this.plan.kindOf(id).name;
  }

  pathsOf({ timer }: ScheduledEvent<Route>): string[] {
    return [String(timer)];
  }

  numberOf({ timer, route }: ScheduledEvent<Route>, state: unknown): number | undefined {
    if (typeof timer !== "string") return timer;
    const chartTimer = chartTimerOf(timer, route.type, state);
    return chartTimer && fractionalDelayOf(timer, chartTimer);
  }

  annotate(entry: TraceEntry, id: number, event: ScheduledEvent<Route> | undefined, { outputs }: Outcome): void {
    entry.process = id;
    if (event !== undefined) entry.event = event.route.type;
    if (outputs.length > 0) entry.outputs = freezeData(outputs, "outputs");
  }
}

/** A model at one moment. */
export class ModelWorld<M extends AnyModel> extends World<Route, ModelSubject> {
  static make<M extends AnyModel>(model: M, options: ModelWorldOptions<M>): ModelWorld<M> {
    entriesOf("InvalidOption", "The options of a model's Simulator", options, ["seed", "params", "cascadeLimit"]);
    const plan = new Plan(model, resolveParams(model.params, options.params));
    const subject = new ModelSubject(plan, options.seed ?? 0, checkCascadeLimit(options.cascadeLimit));
    const moment = operate(subject, emptyMoment(0), "make", (draft) => {
      for (let id = 0; id < plan.processCount; id++) draft.begin(id, initKey(id), subject.init(id));
    });
    return new ModelWorld(subject, moment);
  }

  get armed(): (ArmedTimer & { readonly process: number })[] {
    const timers = timersOf(this.moment.processes.values());
    return timers.map(({ timer, time, target }) => ({ path: String(timer), deadline: time, process: target }));
  }

  /** Every row given to `ctx.output` so far, in event order. */
  get outputs(): OutputOf<M>[] {
    return this.trace.flatMap(({ outputs = [] }) => outputs as OutputOf<M>[]);
  }

  /** The id of a process. */
  id(kind: keyof StatesOf<M> & string, index: number): number {
    return this.subject.plan.id(kind, index);
  }

  /** A copy of one process's state. */
  state<Name extends keyof StatesOf<M> & string>(kind: Name, index: number): StatesOf<M>[Name] {
    const { state } = this.moment.processes.get(this.id(kind, index))!;
    return this.subject.forms[this.subject.plan.kindNamed(kind).index].toData(state) as StatesOf<M>[Name];
  }

  /** Copies of the states of a kind, by index. */
  states<Name extends keyof StatesOf<M> & string>(kind: Name): StatesOf<M>[Name][] {
    const { first, end } = this.subject.plan.kindNamed(kind);
    return Array.from({ length: end - first }, (_, index) => this.state(kind, index));
  }

  /**
   * Runs one event now. What it sends, even with no delay, waits for an advance.
   *
   * @example
   * world.send(world.id("airport", 3), "land", { plane: 7, late: 0 }).advance(0);
   */
  send<Type extends keyof EventsOf<M> & string>(
    to: number,
    type: Type,
    ...[payload]: PayloadArgument<EventsOf<M>[Type]>
  ): this {
    const route = this.subject.routeTo(to, type);
    const record = viewsOf(new ArrayBuffer(Size.LargestEvent));
    route.codec.write(record, 0, payload);
    const captured = route.codec.read(record, 0, captureValues(route, attachedValues(route, payload)));
    return this.operate("send", (draft) => draft.inject(to, route, captured));
  }

  /**
   * Fires one timer of a process now, without moving the clock.
   *
   * @example
   * world.fireTimer(world.id("client", 0), "timeout");
   */
  fireTimer(process: number, name: TimerName, options: FireOptions = {}): this {
    this.subject.plan.kindOf(process);
    return this.fire(process, typeof name === "number" ? String(name) : name, options);
  }
}
