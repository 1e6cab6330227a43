// XState 5, described by shape. The library imports none of it: it calls the machine that the user passes.

/** An XState 5 machine. */
export interface AnyMachine {
  readonly id: string;
  readonly root: object;
  getInitialSnapshot(scope: never, input?: never): { value: unknown; context: unknown; output: unknown };
  transition(snapshot: never, event: never, scope: never): unknown;
}

export type SnapshotOf<M extends AnyMachine> = ReturnType<M["getInitialSnapshot"]>;
export type InputOf<M extends AnyMachine> = Parameters<M["getInitialSnapshot"]>[1];

/** An event of the machine, or the result of one of its actors. */
export type MachineEventOf<M extends AnyMachine> =
  | Parameters<M["transition"]>[1]
  | { type: `xstate.done.actor.${string}`; output?: unknown }
  | { type: `xstate.error.actor.${string}`; error?: unknown };

export interface ChartEvent {
  readonly type: string;
  readonly [field: string]: unknown;
}

export type Status = "active" | "done" | "error" | "stopped";

/** The members from `value` on are a machine's; other actors have only some of them. */
export interface Snapshot {
  readonly status: Status;
  readonly output?: unknown;
  readonly error?: unknown;
  readonly context?: unknown;
  readonly value?: unknown;
  readonly children?: Readonly<Record<string, unknown>>;
  readonly tags?: Set<string>;
  /** The active states. Their order decides between eventless transitions. */
  readonly _nodes?: readonly StateNode[];
  readonly historyValue?: Readonly<Record<string, readonly StateNode[]>>;
}

/** What any actor runs: a machine, a reducer, a promise, a callback or an observable. */
export interface Logic {
  getInitialSnapshot(scope: object, input: unknown): Snapshot;
  transition(snapshot: Snapshot, event: ChartEvent, scope: object): Snapshot;
  start?(snapshot: Snapshot, scope: object): void;
}

export interface MachineLogic extends Logic {
  readonly id: string;
  readonly root: StateNode;
  readonly config: { readonly id?: string };
  readonly idMap: ReadonlyMap<string, StateNode>;
  readonly implementations: {
    readonly actions: Record<string, unknown>;
    readonly actors: Record<string, Logic>;
    delays: Record<string, unknown>;
  };
  provide(implementations: object): MachineLogic;
  resolveState(state: { value: unknown }): Snapshot;
  getTransitionData(snapshot: Snapshot, event: ChartEvent): Transition[];
}

export interface StateNode {
  readonly id: string;
  readonly path: readonly string[];
  readonly tags: readonly string[];
  readonly config: { readonly invoke?: Invocation | Invocation[] };
  readonly states: Readonly<Record<string, StateNode>>;
  readonly entry: readonly unknown[];
  readonly exit: readonly unknown[];
  readonly invoke: readonly { readonly id: string; readonly src: string }[];
  readonly initial: Transition;
  readonly always?: readonly Transition[];
  readonly after: readonly (Transition & { readonly delay: string | number })[];
  readonly transitions: ReadonlyMap<string, readonly Transition[]>;
  next(snapshot: Snapshot, event: ChartEvent): Transition[] | undefined;
}

interface Invocation {
  readonly id?: string;
  readonly src: string | Logic;
}

export interface Transition {
  readonly source: StateNode;
  readonly eventType: string;
  readonly actions: readonly unknown[];
}

/** What XState passes to a delay or an action. */
export interface ActionArguments {
  readonly context: unknown;
  readonly event: ChartEvent;
  readonly self: { readonly logic: Logic };
}

export function isMachine(candidate: unknown): candidate is MachineLogic {
  return typeof (candidate as Partial<MachineLogic> | null | undefined)?.getTransitionData === "function";
}

/** Promises, callbacks and observables reach for the real world when they start. Machines and reducers do not. */
export function runsInVirtualTime(logic: Logic): boolean {
  return logic.start === undefined || isMachine(logic);
}

/** Joins the parts of a path, leaving out the root's empty one. */
export function joinPath(prefix: string, name: string): string {
  return prefix === "" || name === "" ? prefix + name : `${prefix}.${name}`;
}
