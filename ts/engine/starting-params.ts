import type { AnyModel } from "../model/model.ts";
import { type Params, resolveParams } from "../model/params.ts";
import type { Checkpoint } from "./checkpoint.ts";

/** The parameters of a run: overrides, then a checkpoint's, then the model's defaults for any that it has gained. */
export function startingParams(model: AnyModel, checkpoint: Checkpoint | undefined, overrides: unknown): Params {
  const saved = Object.entries(checkpoint?.position.params ?? {}).filter(([name]) => Object.hasOwn(model.params, name));
  return resolveParams({ ...model.params, ...Object.fromEntries(saved) }, overrides);
}
