import { show, TidewarpError } from "../model/errors.ts";
import { Configurations } from "./configurations.ts";
import { shortenSearch } from "./listeners.ts";
import { isMachine, joinPath, type Logic, type MachineLogic, type Snapshot, type StateNode } from "./machine.ts";
import { definitionOf, unboundDelay } from "./occurrence.ts";

/** Where a timer shows. */
export interface Slot {
  readonly path: string;
  /** For an occurrence, the same path ending in its definition's name. */
  readonly alias: string | undefined;
}

/** A private copy of a machine with its delays bound, and the names that its timers and actors go by. */
export class Chart {
  readonly machine: MachineLogic;
  readonly nodes: readonly StateNode[];
  /** The slot of each `after`, by the id that XState schedules it under. */
  readonly slots = new Map<string, Slot>();
  /** The path of each invoked actor, by its id. */
  readonly actorPaths = new Map<string, string>();
  /** The logic behind each name that XState gives as an actor's `src`. */
  readonly actors: Map<string, Logic>;
  /** A snapshot to take XState's methods from. */
  readonly template: Snapshot;
  readonly configurations: Configurations;

  constructor(original: MachineLogic, delays: Record<string, unknown>) {
    const machine = (this.machine = original.provide({ delays }));
    this.nodes = descendantsOf(machine.root);
    this.actors = new Map(Object.entries(machine.implementations.actors));
    this.template = machine.resolveState({ value: {} });
    this.configurations = new Configurations(machine);
    this.requireDelays();
    for (const node of this.nodes) {
      this.nameTimers(node);
      this.nameActors(node);
    }
    shortenSearch(machine, this.nodes);
  }

  /** The names of the actions that it declares or uses. */
  actionNames(): string[] {
    const used = this.nodes.flatMap(actionsOf).filter((action) => typeof action !== "function");
    const names = used.map((action) => (typeof action === "string" ? action : (action as { type: string }).type));
    return [...Object.keys(this.machine.implementations.actions), ...names];
  }

  actorNames(): string[] {
    return Object.keys(this.machine.implementations.actors);
  }

  /** XState takes a delay that it cannot resolve for none at all, and the timer fires at once. */
  private requireDelays(): void {
    const { id, implementations } = this.machine;
    const { delays } = implementations;
    const requireBound = (name: string, through: string[] = []): void => {
      const delay = Object.hasOwn(delays, name) ? delays[name] : undefined;
      if (delay === undefined || through.includes(name)) throw unboundDelay(id, name);
      if (typeof delay !== "number" && typeof delay !== "function") {
        const message = `The delay ${show(name)} of chart ${show(id)} must be a number or a function, not ${show(delay)}`;
        throw new TidewarpError("InvalidModel", message, { chart: id, value: delay });
      }
      const definition = definitionOf(delay);
      if (definition !== undefined) requireBound(definition, [...through, name]);
    };
    for (const action of [...Object.values(implementations.actions), ...this.nodes.flatMap(actionsOf)]) {
      const { delay } = (typeof action === "function" ? action : {}) as { delay?: unknown };
      if (typeof delay === "string") requireBound(delay);
    }
    // The names inside `enqueueActions` show only when it runs.
    const missing = (_: object, name: string | symbol): undefined => {
      if (typeof name === "string" && name !== "toJSON") throw unboundDelay(id, name);
    };
    Object.setPrototypeOf(delays, new Proxy({}, { get: (all, name) => Reflect.get(all, name) ?? missing(all, name) }));
  }

  private nameTimers(node: StateNode): void {
    const state = node.path.join(".");
    for (const { eventType, delay } of node.after) {
      const definition =
        typeof delay === "string" ? definitionOf(this.machine.implementations.delays[delay]) : undefined;
      this.slots.set(eventType, {
        path: joinPath(state, `${delay}`),
        alias: definition && joinPath(state, definition),
      });
    }
  }

  private nameActors(node: StateNode): void {
    for (const [index, written] of [node.config.invoke ?? []].flat().entries()) {
      const { id, src } = node.invoke[index];
      const inline = typeof written.src === "string" ? undefined : written.src;
      if (inline !== undefined) this.actors.set(src, inline);
      const name = written.id ?? (inline === undefined ? src : (isMachine(inline) && inline.config.id) || `${index}`);
      this.actorPaths.set(id, joinPath(node.path.join("."), name));
    }
  }
}

function descendantsOf(node: StateNode): StateNode[] {
  return [node, ...Object.values(node.states).flatMap(descendantsOf)];
}

function actionsOf({ entry, exit, initial, always = [], transitions }: StateNode): unknown[] {
  return [...entry, ...exit, ...[initial, ...always, ...transitions.values()].flat().flatMap(({ actions }) => actions)];
}
