// Lists of states, by their ids. Many processes are in the same states, and those that share one list need not each
// keep, freeze and look up their own.
import { show, TidewarpError } from "../model/errors.ts";
import type { MachineLogic, StateNode } from "./machine.ts";

/** Parallel regions can combine without end. Past this many states in all, a new list is not remembered. */
const MOST_STATES = 20_000;

/** Nobody may change any part of it. */
export interface Configuration {
  readonly ids: readonly string[];
  readonly nodes: StateNode[];
  readonly tags: Set<string>;
}

interface Branch {
  readonly next: Map<string, Branch>;
  configuration?: Configuration;
}

export class Configurations {
  private readonly root: Branch = { next: new Map() };
  private stateCount = 0;

  constructor(private readonly machine: MachineLogic) {}

  find(ids: readonly string[]): Configuration {
    let branch: Branch | undefined = this.root;
    for (let i = 0; i < ids.length && branch !== undefined; i++) branch = branch.next.get(ids[i]);
    return branch?.configuration ?? this.make(ids);
  }

  private make(ids: readonly string[]): Configuration {
    const { machine } = this;
    const nodes = ids.map((id) => machine.idMap.get(id) ?? refuseSaved(machine, "state", id));
    const configuration = { ids: Object.freeze([...ids]), nodes, tags: new Set(nodes.flatMap((node) => node.tags)) };
    if ((this.stateCount += ids.length) > MOST_STATES) return configuration;
    let branch = this.root;
    for (const id of ids) branch = branch.next.get(id) ?? branch.next.set(id, { next: new Map() }).get(id)!;
    return (branch.configuration = configuration);
  }
}

export function refuseSaved(machine: MachineLogic, what: string, name: string): never {
  const message = `The saved chart has the ${what} ${show(name)}, which chart ${show(machine.id)} does not`;
  throw new TidewarpError("BadCheckpoint", message, { chart: machine.id, value: name });
}
