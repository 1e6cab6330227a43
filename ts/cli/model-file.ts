import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Result } from "../engine/result.ts";
import { messageOf, TidewarpError } from "../model/errors.ts";
import { type AnyModel, isModel } from "../model/model.ts";
import { realm } from "../model/realm.ts";
import { importModule } from "../platform/import-module.ts";
import { refuse } from "./failure.ts";
import { requireFile } from "./files.ts";

/** What the command line takes from a model's module. */
export interface ModelFile {
  model: AnyModel;
  measure?(result: Result): unknown;
  scenarios?: unknown;
}

export async function loadModel(path: string, exportName: string | undefined): Promise<ModelFile> {
  requireFile(path);
  const exported = await importFile(path);
  const { measure, scenarios } = exported;
  return {
    model: chooseModel(path, exported, exportName),
    measure: typeof measure === "function" ? (measure as ModelFile["measure"]) : undefined,
    scenarios,
  };
}

async function importFile(path: string): Promise<Record<string, unknown>> {
  realm().importing = path;
  try {
    return await importModule(pathToFileURL(resolve(path)).href);
  } catch (cause) {
    if (cause instanceof TidewarpError) throw cause;
    throw new TidewarpError("InvalidModel", `${path} could not be imported: ${messageOf(cause)}`, { cause });
  } finally {
    realm().importing = undefined;
  }
}

function chooseModel(path: string, exported: Record<string, unknown>, exportName: string | undefined): AnyModel {
  const named = exported[exportName ?? "default"];
  if (isModel(named)) return named;
  // The base that a module exports for its helpers' types has no processes.
  const names = Object.keys(exported).filter((name) => isModel(exported[name]) && exported[name].kinds.length > 0);
  const models = new Set(names.map((name) => exported[name] as AnyModel));
  if (models.size === 0) refuse(`${path} exports no model. Export what defineModel(...).process(...) returns`);
  if (exportName !== undefined) refuse(`${path} exports no model named ${exportName}. Models: ${names.join(", ")}`);
  if (models.size > 1) refuse(`${path} exports several models (${names.join(", ")}). Choose one with --export`);
  return [...models][0];
}
