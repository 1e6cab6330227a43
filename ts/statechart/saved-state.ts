// A system's state as plain data, and back. XState's own persisted form leaves out timers, loses the order of the
// active states, and makes real actors when it is restored.
import { show, TidewarpError } from "../model/errors.ts";
import { ActorRef, type Identity } from "./actor-ref.ts";
import type { ActorSystem } from "./actor-system.ts";
import type { Chart } from "./chart.ts";
import { refuseSaved } from "./configurations.ts";
import { isMachine, type Logic, type MachineLogic, type Snapshot, type StateNode } from "./machine.ts";
import { swapInside } from "./swap-inside.ts";
import type { Timer } from "./timers.ts";
import type { RestingActor, SystemState } from "./turn.ts";

interface SavedSnapshot extends Pick<Snapshot, "value" | "context" | "status" | "output" | "children"> {
  /** The ids of the active states, and of those that each history state remembers. */
  readonly nodes: readonly string[] | undefined;
  readonly history: [string, string[]][] | undefined;
}

interface SavedActor extends SavedSnapshot {
  readonly identity: Identity;
  readonly parent: SavedRef;
}

/** The root's snapshot and the rest of the system. What is empty is `undefined`, which costs nothing to freeze. */
export interface SavedState extends SavedSnapshot {
  readonly timers: (Timer & { readonly cancellable: boolean })[];
  readonly serial: number;
  readonly spawned: number;
  /** Parents before their children. */
  readonly actors: SavedActor[] | undefined;
  readonly systemIds: SystemState["systemIds"] | undefined;
}

/** Stands for an actor wherever a context or an event holds one. */
interface SavedRef {
  readonly $actor: number;
  readonly id: string;
}

const NOTHING = Object.freeze({});

export function emptyState(): SystemState {
  return { actors: new Map(), timers: new Map(), cancellable: new Map(), serial: 0, spawned: 0, systemIds: NOTHING };
}

export function save(system: ActorSystem, state: SystemState): SavedState {
  const { serial, spawned, systemIds, cancellable } = state;
  const [root, ...others] = state.actors.values();
  const { value, context, status, output, children, nodes, history } = saveSnapshot(root.snapshot);
  const timers = [...state.timers.values()].map((timer) => {
    const { name, serial, owner, target, handle, event } = timer;
    return { name, serial, owner, target, handle, event, cancellable: cancellable.get(handle!) === timer };
  });
  const actors = others.length === 0 ? undefined : others.map(saveActor);
  const saved = {
    value,
    context,
    status,
    output,
    children,
    // Only the root shares its list, or whether two actors did would depend on what the thread had met before.
    nodes: nodes && system.chart.configurations.find(nodes).ids,
    history,
    timers,
    serial,
    spawned,
    actors,
    systemIds: unlessEmpty(systemIds),
  };
  return spawned === 0 ? saved : swapInside(saved, saveRef);
}

export function restore(system: ActorSystem, saved: SavedState): SystemState {
  const state = emptyState();
  const refs = new Map([[0, system.root]]);
  for (const { identity, parent } of saved.actors ?? [])
    refs.set(identity.address, restoreRef(identity, findRef(parent, refs)));
  const live =
    saved.spawned === 0
      ? saved
      : swapInside(saved, (found) => ("$actor" in found ? findRef(found as SavedRef, refs) : undefined));
  const wake = (ref: ActorRef, snapshot: SavedSnapshot): void => {
    const { status, output, context } = snapshot;
    const whole = isMachine(ref.logic) && snapshot.nodes !== undefined;
    state.actors.set(ref.identity.address, {
      ref,
      snapshot: whole
        ? restoreSnapshot(system.chartOf(ref.logic as MachineLogic), snapshot)
        : { status, output, context },
    });
  };
  wake(system.root, live);
  for (const actor of live.actors ?? []) wake(refs.get(actor.identity.address)!, actor);
  for (const timer of live.timers) {
    state.timers.set(timer.name, timer);
    if (timer.cancellable) state.cancellable.set(timer.handle!, timer);
  }
  state.serial = live.serial;
  state.spawned = live.spawned;
  state.systemIds = live.systemIds ?? NOTHING;
  return state;
}

function saveSnapshot({ value, context, status, output, children, _nodes, historyValue }: Snapshot): SavedSnapshot {
  const remembered = unlessEmpty(historyValue);
  const history =
    remembered && Object.entries(remembered).map(([id, nodes]): [string, string[]] => [id, nodes.map(idOf)]);
  return { value, context, status, output, children: unlessEmpty(children), nodes: _nodes?.map(idOf), history };
}

function restoreSnapshot({ configurations, template }: Chart, saved: SavedSnapshot): Snapshot {
  const { value, context, status, output, children = NOTHING, history } = saved;
  const { nodes: _nodes, tags } = configurations.find(saved.nodes!);
  const historyValue = history
    ? Object.fromEntries(history.map(([id, ids]) => [id, configurations.find(ids).nodes]))
    : NOTHING;
  return { ...template, value, context, status, output, children, _nodes, tags, historyValue };
}

function saveActor({ ref: { identity, _parent }, snapshot }: RestingActor): SavedActor {
  if (identity.sources.includes(undefined)) {
    const message = `The actor ${show(identity.path)} was spawned from inline logic, which a process cannot save. Name the logic in setup({ actors }) and spawn it by that name`;
    throw new TidewarpError("InvalidModel", message);
  }
  return { identity, parent: saveRef(_parent!)!, ...saveSnapshot(snapshot) };
}

function restoreRef(identity: Identity, parent: ActorRef): ActorRef {
  const { system } = parent;
  // From the root down, because XState lets an actor outlive a parent that has given its id to another.
  const logic = identity.sources.reduce((above: Logic, src) => {
    const { machine, actors } = system.chartOf(above as MachineLogic);
    return system.bind(actors.get(src!) ?? refuseSaved(machine, "actor", src!));
  }, system.root.logic);
  return new ActorRef(system, identity, logic, parent);
}

function saveRef(found: object): SavedRef | undefined {
  return found instanceof ActorRef ? { $actor: found.identity.address, id: found.id } : undefined;
}

/** An actor that has been stopped keeps only its address and id. */
function findRef({ $actor: address, id }: SavedRef, refs: Map<number, ActorRef>): ActorRef {
  if (!refs.has(address)) {
    const { system, identity, logic } = refs.get(0)!;
    refs.set(address, new ActorRef(system, { ...identity, address, id }, logic, undefined));
  }
  return refs.get(address)!;
}

function idOf(node: StateNode): string {
  return node.id;
}

function unlessEmpty<T extends object>(record: T | undefined): T | undefined {
  for (const key in record) if (Object.hasOwn(record, key)) return record;
  return undefined;
}
