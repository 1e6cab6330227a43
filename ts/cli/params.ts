import { entriesOf } from "../model/check-definition.ts";
import { show } from "../model/errors.ts";
import type { Params } from "../model/params.ts";
import { isTypedArray, type TypedArray, typedArrayClass } from "../model/plain-data.ts";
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
    const isExact = Number.isSafeInteger(value) || (typeof value === "string" && /^-?\d+$/.test(value));
    expect(isExact, "a whole number (in quotes, if JSON would round it)");
    return BigInt(value as string);
  }
  if (typeof example !== "object") {
    expect(typeof value === typeof example, typeof example === "boolean" ? "true or false" : `a ${typeof example}`);
    return value;
  }
  if (!(Symbol.iterator in example) || example instanceof Map) {
    expect(typeof value === "object" && value !== null && !Array.isArray(value), "a JSON object");
    return example instanceof Map ? fitMap(value as object, example, what) : value;
  }
  expect(Array.isArray(value), "a JSON array");
  const items = value as unknown[];
  if (isTypedArray(example)) return fitTypedArray(items, example, what);
  return example instanceof Set ? new Set(items) : items;
}

/** JSON's keys are text. They become numbers if the example's first key is one. */
function fitMap(object: object, example: Map<unknown, unknown>, what: string): Map<unknown, unknown> {
  const numbered = typeof example.keys().next().value === "number";
  const fitKey = (key: string): unknown => (numbered ? fit(parseValue(key), 0, `A key of ${what}`) : key);
  return new Map(Object.entries(object).map(([key, item]) => [fitKey(key), item]));
}

function fitTypedArray(items: unknown[], example: TypedArray, what: string): TypedArray {
  const array = new (typedArrayClass(example))(items.length);
  const rounds = example[Symbol.toStringTag].startsWith("Float");
  items.forEach((item, index) => {
    const wanted = fit(item, array[index], `${what}[${index}]`) as number | bigint;
    array[index] = wanted;
    if (array[index] !== wanted && !(rounds && Number.isFinite(array[index])))
      refuse(`${what}[${index}] is ${show(item)}, which a ${example.constructor.name} cannot hold`);
  });
  return array;
}
