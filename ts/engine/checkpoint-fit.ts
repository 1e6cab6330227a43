// Whether a checkpoint fits a model. They are matched by name, so the model may have gained handlers and parameters,
// or lost unused ones.
import { show } from "../model/errors.ts";
import type { AnyModel } from "../model/model.ts";
import { type Params, resolveParams } from "../model/params.ts";
import type { Plan } from "../model/plan.ts";
import { layOutFields } from "../state/field-layout.ts";
import { refuseCheckpoint } from "./checkpoint-frames.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { eventListOf } from "./event-tables.ts";
import type { Snapshot } from "./snapshot.ts";

/** What a model declares for one table. */
export interface Declaration {
  kind: string;
  /** Absent for a table of processes. */
  type?: string;
  /** Those of the state or of the payload. A state that is an object has none. */
  fields: Record<string, string> | undefined;
}

/** The kinds, then the routes. */
export function declarationsOf(plan: Plan): Declaration[] {
  const kinds = plan.kinds.map((kind) => {
    const specs = kind.definition.fields;
    const declared = layOutFields(plan, kind).fields.map(({ name, length }) => [
      name,
      length === undefined ? specs![name] : `${specs![name][0]}[${length}]`,
    ]);
    return { kind: kind.name, fields: specs && Object.fromEntries(declared) };
  });
  const routes = plan.routes.map(({ kind, type }) => {
    const declared = Object.entries(plan.model.events[type]).map(([name, field]) => [
      name,
      typeof field === "string" ? field : "data",
    ]);
    return { kind: kind.name, type, fields: Object.fromEntries(declared) };
  });
  return [...kinds, ...routes];
}

/** The parameters of a run: the overrides, then a checkpoint's, then the model's defaults. */
export function startingParams(model: AnyModel, checkpoint: Checkpoint | undefined, overrides: unknown): Params {
  if (checkpoint === undefined) return resolveParams(model.params, overrides);
  // Another model's parameters must not reach this one's counts.
  const was = checkpoint.tables.flatMap(({ kind, type }) => (type === undefined ? show(kind) : [])).join(", ");
  const is = model.kinds.map(({ name }) => show(name)).join(", ");
  if (was !== is) refuseCheckpoint(`The checkpoint is of another model: its kinds are ${was}, not ${is}`);
  const saved = Object.entries(checkpoint.position.params).filter(([name]) => Object.hasOwn(model.params, name));
  return resolveParams({ ...model.params, ...Object.fromEntries(saved) }, overrides);
}

export function snapshotFor(plan: Plan, { tables }: Checkpoint): Snapshot {
  const wanted = declarationsOf(plan);
  const snapshot: Snapshot = { processes: [], events: [] };
  for (const table of tables) {
    const { kind, type, id } = table;
    if (type !== undefined && id.length === 0) continue;
    const what = `The checkpoint holds ${type === undefined ? "the state of" : `${show(type)} events for`} ${kind}`;
    const index = wanted.findIndex((other) => other.kind === kind && other.type === type);
    if (index < 0) refuseCheckpoint(`${what}, which this model does not handle`);
    const [was, is] = [table, wanted[index]].map(showFields);
    if (was !== is) refuseCheckpoint(`${what} as ${was}, and this model has ${is}`);
    const { first, end } = plan.kindNamed(kind);
    if (type === undefined && id.length !== end - first)
      refuseCheckpoint(`The count of ${kind} is ${id.length} in the checkpoint, and ${end - first} in this model`);
    if (type === undefined) snapshot.processes[index] = { id, columns: table.columns };
    else snapshot.events.push(eventListOf(plan, plan.routes[index - plan.kinds.length], table));
  }
  return snapshot;
}

function showFields({ fields }: Declaration): string {
  const entries = Object.entries(fields ?? {}).map((entry) => entry.join(": "));
  return fields ? `{ ${entries.sort().join(", ")} }` : "an object";
}
