import { entriesOf } from "../model/check-definition.ts";
import { show } from "../model/errors.ts";
import type { Params } from "../model/params.ts";
import { refuse } from "./failure.ts";
import { readJson } from "./files.ts";
import type { ModelFile } from "./model-file.ts";
import { fitParams, parseSetting } from "./params.ts";

export interface ScenarioFlags {
  scenarios?: string;
  vary?: string[];
}

const MOST_SCENARIOS = 100_000;

/** The scenarios of the file, or else of the module unless `--vary` is given, each with every combination of `--vary`. */
export async function readScenarios(
  file: ModelFile,
  { scenarios: path, vary = [] }: ScenarioFlags,
): Promise<Record<string, Params> | undefined> {
  const defaults = file.model.params;
  if (path === undefined && vary.length === 0) return file.scenarios as Record<string, Params> | undefined;
  const named = path === undefined ? [["", {}] as const] : entriesOf("InvalidOption", path, await readJson(path));
  let scenarios = named.map(([name, given]): [string, Params] => [
    name,
    fitParams(defaults, given, `The scenario ${show(name)}`),
  ]);
  const varied = new Set<string>();
  for (const setting of vary) {
    const [, name, list] =
      /^([^=]+)=(.+)$/s.exec(setting) ?? refuse(`--vary takes name=value,value, not ${show(setting)}`);
    if (varied.has(name)) refuse(`--vary names ${name} twice. Give all its values in one list`);
    varied.add(name);
    const values = list.split(",").map((text) => `${name}=${text.trim()}`);
    if (scenarios.length * values.length > MOST_SCENARIOS) refuse(`--vary makes more than ${MOST_SCENARIOS} scenarios`);
    scenarios = scenarios.flatMap(([label, params]) =>
      values.map((value): [string, Params] => [
        `${label} ${value}`.trim(),
        { ...params, ...parseSetting(defaults, value, "--vary") },
      ]),
    );
  }
  return Object.fromEntries(scenarios);
}
