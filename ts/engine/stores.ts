import { ProcessAt } from "../../assembly/layout.ts";
import type { Plan } from "../model/plan.ts";
import { CommitStore } from "../state/commit-store.ts";
import { CopyStore } from "../state/copy-store.ts";
import { layOutFields } from "../state/field-layout.ts";
import { FieldsStore } from "../state/fields-store.ts";
import { ImmutableStore } from "../state/immutable-store.ts";
import type { Store, StoreHost } from "../state/store.ts";
import { UndoStore } from "../state/undo-store.ts";

/** The bytes of a process record that the largest kind uses. A kind with objects uses one word of state. */
export function processBytesOf(plan: Plan): number {
  const words = plan.kinds.reduce((most, kind) => Math.max(most, layOutFields(plan, kind).narrowWords), 1);
  return (ProcessAt.State + 4 * words + 15) & ~15;
}

export function idsByKind(plan: Plan, owners: Uint8Array, thread: number): Uint32Array[] {
  return plan.kinds.map(({ first, end }) => {
    const ids = new Uint32Array(end - first);
    let count = 0;
    for (let id = first; id < end; id++) if (owners[id] === thread) ids[count++] = id;
    return count === ids.length ? ids : ids.slice(0, count);
  });
}

/** A store for each kind, of the class that its way of saving needs. */
export function makeStores(ids: Uint32Array[], host: StoreHost): Store[] {
  return host.ctx.plan.kinds.map((kind) => {
    const { fields, commit, undo, saving } = kind.definition;
    if (fields) return new FieldsStore(host, kind, ids[kind.index]);
    return new (commit ? CommitStore : undo ? UndoStore : saving === "immutable" ? ImmutableStore : CopyStore)(
      host,
      kind,
    );
  });
}
