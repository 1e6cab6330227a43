import type { MachineLogic, StateNode } from "./machine.ts";

/** The states that have a transition for events of a type, by its name or by a wildcard. */
export function listenersOf(nodes: readonly StateNode[]): (type: string) => StateNode[] {
  const byDescriptor = new Map<string, StateNode[]>();
  for (const node of nodes) {
    for (const descriptor of node.transitions.keys()) {
      if (byDescriptor.get(descriptor)?.push(node) === undefined) byDescriptor.set(descriptor, [node]);
    }
  }
  return (type) => {
    const wildcards = type.split(".").map((_, index, parts) => `${parts.slice(0, index + 1).join(".")}.*`);
    return [type, "*", ...wildcards].flatMap((descriptor) => byDescriptor.get(descriptor) ?? []);
  };
}

/**
 * XState offers each event to every active state. An event that only one state listens for, as a timer's usually is,
 * goes straight to that state instead.
 */
export function shortenSearch(machine: MachineLogic, nodes: readonly StateNode[]): void {
  const listeners = listenersOf(nodes);
  const soleListeners = new Map<string, StateNode>();
  for (const type of new Set(nodes.flatMap((node) => [...node.transitions.keys()]))) {
    const found = listeners(type);
    if (found.length === 1) soleListeners.set(type, found[0]);
  }
  const search = machine.getTransitionData.bind(machine);
  machine.getTransitionData = (snapshot, event) => {
    const node = soleListeners.get(event.type);
    if (node === undefined) return search(snapshot, event);
    return (isActive(node, snapshot.value) && node.next(snapshot, event)) || [];
  };
}

function isActive(node: StateNode, value: unknown): boolean {
  for (const key of node.path) {
    if (typeof value === "string") return value === key;
    if (!Object.hasOwn(value as object, key)) return false;
    value = (value as Record<string, unknown>)[key];
  }
  return true;
}
