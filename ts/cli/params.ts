import { entriesOf } from "../model/check-definition.ts";
import { show } from "../model/errors.ts";
import type { Params } from "../model/params.ts";
import { isTypedArray, typedArrayClass } from "../model/plain-data.ts";
import { refuse } from "./failure.ts";
import { readJson } from "./files.ts";
import type { ParamFlags } from "./flags.ts";

/** The overrides that `--params` and then `--param` give, each of the type of its default. */
export async function readParams(defaults: Params, { params, param = [] }: ParamFlags): Promise<Params> {
  const fromFile = params === undefined ? {} : fitParams(defaults, await readJson(params), params);
  return Object.assign(fromFile, ...param.map((setting) => parseSetting(defaults, setting, "--param")));
}

/** One override, from `name=value`. */
export function parseSetting(defaults: Params, setting: string, flag: string): Params {
  const [, name, text] = /^([^=]+)=(.*)$/s.exec(setting) ?? refuse(`${flag} takes name=value, not ${show(setting)}`);
  const isText = typeof defaults[name] === "string" || typeof defaults[name] === "bigint";
  return fitParams(defaults, { [name]: isText ? text : parseValue(text) }, flag);
}

/** Gives values from JSON the types of the defaults. `source` names where they came from. */
export function fitParams(defaults: Params, given: unknown, source: string): Params {
  const entries = entriesOf("InvalidOption", source, given, Object.keys(defaults));
  return Object.fromEntries(entries.map(([name, value]) => [name, fit(value, defaults[name], `${source}: ${name}`)]));
}

/** JSON, or a number that JSON cannot spell, or else the text itself. */
function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text);
  }
}

function fit(value: unknown, example: unknown, what: string): unknown {
  const expect = (holds: boolean, expected: string): void => {
    if (!holds) refuse(`${what} must be ${expected}, like its default, not ${show(value)}`);
  };
  if (example === undefined || example === null) return value;
  if (typeof example === "bigint") {
    expect(Number.isSafeInteger(value) || (typeof value === "string" && /^-?\d+$/.test(value)), "a whole number");
    return BigInt(value as string);
  }
  if (typeof example !== "object") {
    expect(typeof value === typeof example, typeof example === "boolean" ? "true or false" : `a ${typeof example}`);
    return value;
  }
  if (!(Symbol.iterator in example) || example instanceof Map) {
    expect(typeof value === "object" && value !== null && !Array.isArray(value), "a JSON object");
    if (!(example instanceof Map)) return value;
    const numbered = typeof example.keys().next().value === "number";
    return new Map(Object.entries(value as object).map(([key, item]) => [numbered ? Number(key) : key, item]));
  }
  expect(Array.isArray(value), "a JSON array");
  const items = value as number[];
  if (!isTypedArray(example)) return example instanceof Set ? new Set(items) : items;
  const array = new (typedArrayClass(example))(new ArrayBuffer(items.length * example.BYTES_PER_ELEMENT));
  const stored = array instanceof Float32Array ? Math.fround : Number;
  items.forEach((item, index) => {
    if (typeof item === "number") array[index] = typeof array[index] === "bigint" ? BigInt(item) : item;
    if (typeof item !== "number" || Number(array[index]) !== stored(item))
      refuse(`${what}[${index}] is ${show(item)}, which a ${example.constructor.name} cannot hold`);
  });
  return array;
}
