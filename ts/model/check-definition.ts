import type { KindDefinition } from "./definition.ts";
import { type ErrorCode, show, TidewarpError } from "./errors.ts";
import { isFieldType } from "./field-types.ts";
import type { AnyModel } from "./model.ts";
import { isValue } from "./value.ts";

const fieldTypes = `"i32", "u32", "f64" or "bool"`;

function refuse(message: string, value?: unknown): never {
  throw new TidewarpError("InvalidModel", message, { value });
}

/** Returns the entries of `value`, which must be an object with no keys but the `known` ones, if those are given. */
export function entriesOf(
  code: ErrorCode,
  what: string,
  value: unknown,
  known?: readonly string[],
): [string, unknown][] {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new TidewarpError(code, `${what} must be an object, not ${show(value)}`, { value });
  }
  const entries = Object.entries(value);
  for (const [key] of entries) {
    if (known ? known.includes(key) : key !== "__proto__") continue;
    const choices = known ? ` Known names: ${known.join(", ") || "none"}.` : "";
    throw new TidewarpError(code, `${what} cannot have ${show(key)}.${choices}`, { value: key });
  }
  return entries;
}

export function checkModelDefinition(definition: { url?: unknown; params?: unknown; events: unknown }): void {
  entriesOf("InvalidModel", "A model's definition", definition, ["url", "params", "events", "output"]);
  const { url, params = {}, events } = definition;
  if (url !== undefined && !URL.canParse(String(url))) refuse(`url must be import.meta.url, not ${show(url)}`, url);
  entriesOf("InvalidModel", "params", params);
  for (const [type, fields] of entriesOf("InvalidModel", "events", events)) {
    for (const [name, field] of entriesOf("InvalidModel", `events.${type}`, fields)) {
      if (isFieldType(field) || isValue(field)) continue;
      refuse(`events.${type}.${name} must be value() or one of ${fieldTypes}, not ${show(field)}`, field);
    }
  }
}

export function checkKind(model: Omit<AnyModel, "ordinal">, name: unknown, kind: Omit<KindDefinition, "name">): void {
  if (typeof name !== "string" || name === "") refuse(`A kind of process needs a name, not ${show(name)}`, name);
  if (model.kinds.some((other) => other.name === name))
    refuse(`The model already has a kind named ${show(name)}`, name);
  entriesOf("InvalidModel", `Process ${show(name)}`, kind, [
    "count",
    "state",
    "fields",
    "saving",
    "init",
    "on",
    "undo",
    "commit",
  ]);
  if (typeof kind.count !== "function") checkCount(`${name}.count`, kind.count);
  if (kind.init !== undefined) checkFunction(`${name}.init`, kind.init);
  const handled = checkHandlers(`${name}.on`, kind.on, Object.keys(model.events));
  if (kind.commit !== undefined) checkHandlers(`${name}.commit`, kind.commit, handled);
  if (kind.undo !== undefined) {
    const inverses = checkHandlers(`${name}.undo`, kind.undo, handled);
    const missing = handled.find((type) => !inverses.includes(type));
    if (missing !== undefined)
      refuse(`${name}.undo needs an inverse for every handler, and has none for ${show(missing)}`, missing);
  }
  if (![undefined, "copy", "immutable"].includes(kind.saving)) {
    refuse(`${name}.saving must be "copy" or "immutable", not ${show(kind.saving)}`, kind.saving);
  }
  const ways = (["fields", "saving", "undo"] as const).filter((way) => kind[way] !== undefined);
  if (ways.length > 1) refuse(`${name} declares ${ways.join(" and ")}: choose one way to save its state`);
  for (const [field, spec] of entriesOf("InvalidModel", `${name}.fields`, kind.fields ?? {})) {
    if (isFieldType(Array.isArray(spec) && spec.length === 2 ? spec[0] : spec)) continue;
    refuse(`${name}.fields.${field} must be one of ${fieldTypes}, or [type, length], not ${show(spec)}`, spec);
  }
}

export function checkCount(path: string, count: unknown): number {
  if (Number.isSafeInteger(count) && (count as number) >= 0) return count as number;
  refuse(
    `${path} must be a whole number from 0, or a function of the parameters that gives one, not ${show(count)}`,
    count,
  );
}

function checkHandlers(path: string, handlers: unknown, types: string[]): string[] {
  return entriesOf("InvalidModel", path, handlers, types).map(([type, handler]) => {
    checkFunction(`${path}.${type}`, handler);
    return type;
  });
}

export function checkFunction(path: string, candidate: unknown): void {
  if (typeof candidate !== "function") refuse(`${path} must be a function, not ${show(candidate)}`, candidate);
  if (/Async|Generator/.test(candidate.constructor.name)) throw notSynchronous(path);
}

export function notSynchronous(what: string): TidewarpError {
  const why = "an event takes no virtual time and may be run again, so it cannot wait. Send an event to continue later";
  return new TidewarpError("InvalidModel", `${what} must be synchronous, not async or a generator: ${why}`);
}
