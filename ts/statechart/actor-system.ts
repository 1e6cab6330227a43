import { entriesOf } from "../model/check-definition.ts";
import { show, TidewarpError } from "../model/errors.ts";
import { ActorRef } from "./actor-ref.ts";
import { checkCascadeLimit } from "./cascade.ts";
import { Chart } from "./chart.ts";
import { millisecondsOf } from "./duration.ts";
import { type ChartEvent, isMachine, joinPath, type Logic, type MachineLogic, type Transition } from "./machine.ts";
import { type Host, type SystemState, Turn } from "./turn.ts";

/** An XState actor whose constructor is under way. */
interface NewActor {
  readonly id: string;
  readonly logic: Logic;
  readonly src: unknown;
  readonly options: { readonly parent: ActorRef; readonly input: unknown; readonly syncSnapshot?: boolean };
}

type Inspection =
  | { type: "@xstate.actor"; actorRef: NewActor }
  | { type: "@xstate.microstep"; actorRef: ActorRef; event: ChartEvent; _transitions: Transition[] };

/**
 * A machine and the actors below it, with the `system` that XState calls while it takes a transition. All that
 * changes is in the `SystemState` of the turn under way, so one of these serves any number of worlds or processes.
 * The names with an underscore, `get`, `getAll` and `scheduler` are XState's.
 */
export class ActorSystem {
  readonly root: ActorRef;
  readonly chart: Chart;
  readonly cascadeLimit: number;
  private readonly charts = new Map<Logic, Chart>();
  private readonly delays: Record<string, unknown>;
  private current: Turn | undefined;

  constructor(machine: unknown, { timers = {}, cascadeLimit }: { timers?: unknown; cascadeLimit?: unknown }) {
    if (!isMachine(machine))
      throw new TidewarpError("InvalidModel", `Expected an XState 5 machine, not ${show(machine)}`, { value: machine });
    this.cascadeLimit = checkCascadeLimit(cascadeLimit);
    const bindings = entriesOf("InvalidOption", "timers", timers).filter(([, binding]) => binding !== undefined);
    this.delays = Object.fromEntries(bindings.map(([name, binding]) => [name, this.delayOf(name, binding)]));
    this.chart = this.chartOf(machine);
    const identity = { address: 0, id: "x:0", path: "", sources: [], syncSnapshot: false };
    this.root = new ActorRef(this, identity, this.chart.machine, undefined);
  }

  get turn(): Turn {
    if (this.current !== undefined) return this.current;
    throw new TidewarpError("InvalidArgument", "An actor can be read only during a transition, or from world.snapshot");
  }

  /** Runs `act`, and all that follows from it at once, on `state`, which it changes. */
  run(state: SystemState, host: Host, act: (turn: Turn) => void): void {
    const outer = this.current;
    const turn = (this.current = new Turn(this, state, host));
    try {
      act(turn);
      turn.finish();
    } finally {
      this.current = outer;
    }
  }

  /** Prepares a machine, and those that it names, the first time it is met. */
  chartOf(machine: MachineLogic): Chart {
    let chart = this.charts.get(machine);
    if (chart === undefined) {
      chart = new Chart(machine, this.delays);
      this.charts.set(machine, chart).set(chart.machine, chart);
      for (const logic of chart.actors.values()) this.bind(logic);
    }
    return chart;
  }

  bind(logic: Logic): Logic {
    return isMachine(logic) ? this.chartOf(logic).machine : logic;
  }

  /** The names that this machine and those below it give. */
  gather(namesOf: (chart: Chart) => string[]): string[] {
    return [...new Set([...new Set(this.charts.values())].flatMap(namesOf))];
  }

  readonly scheduler = {
    schedule: (source: ActorRef, target: ActorRef, event: ChartEvent, delay: number, id: string | undefined): void =>
      this.turn.timers.arm(source, target, event, delay, id),
    cancel: (source: ActorRef, id: string): void => this.turn.timers.cancel(source, id),
  };

  get(systemId: string): ActorRef | undefined {
    const { systemIds } = this.turn.state;
    return Object.hasOwn(systemIds, systemId) ? systemIds[systemId] : undefined;
  }

  getAll(): Record<string, ActorRef> {
    return { ...this.turn.state.systemIds };
  }

  _set(systemId: string, actor: ActorRef): void {
    if ((this.get(systemId) ?? actor) !== actor) throw new Error(`Two actors have the system id ${show(systemId)}`);
    this.turn.state.systemIds = { ...this.turn.state.systemIds, [systemId]: actor };
  }

  _unregister(actor: ActorRef): void {
    const { state } = this.turn;
    if (!Object.values(state.systemIds).includes(actor)) return;
    state.systemIds = Object.fromEntries(Object.entries(state.systemIds).filter(([, other]) => other !== actor));
  }

  _bookId(): string {
    return `x:${++this.turn.state.spawned}`;
  }

  _relay(_source: ActorRef, target: ActorRef, event: ChartEvent): void {
    this.turn.actor(target).receive(event);
  }

  _sendInspectionEvent(inspection: Inspection): void {
    if (inspection.type === "@xstate.actor") this.adopt(inspection.actorRef);
    else this.turn.countMicrostep(inspection.actorRef, inspection.event, inspection._transitions);
  }

  /** Takes over an actor that XState is making, before it has run anything. */
  private adopt(actor: NewActor): void {
    const { id, logic, src, options } = actor;
    const { parent, input, syncSnapshot = false } = options;
    const name = this.chartOf(parent.logic as MachineLogic).actorPaths.get(id) ?? id;
    const identity = {
      address: this.turn.state.spawned,
      id,
      path: joinPath(parent.identity.path, name),
      sources: [...parent.identity.sources, typeof src === "string" ? src : undefined],
      syncSnapshot,
    };
    this.turn.create(new ActorRef(this, identity, this.bind(logic), parent).replace(actor), input);
  }

  private delayOf(name: string, binding: unknown): unknown {
    const parse = (duration: unknown): number => millisecondsOf(duration, `timers.${name}`, "InvalidOption");
    return typeof binding === "function" ? (args: object) => parse(binding(args, this.turn.host.ctx)) : parse(binding);
  }
}
