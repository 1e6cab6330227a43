import type { StartOptions } from "../engine/options.ts";
import { type Simulation, start } from "../engine/simulation.ts";
import type { AnyModel } from "../model/model.ts";
import { type EngineFlags, engineOptions } from "./flags.ts";

/** Starts a simulation where the flags say. Every command starts its simulations here. */
export function launch(model: AnyModel, flags: EngineFlags, options: StartOptions): Promise<Simulation> {
  return start(model, { ...engineOptions(flags), ...options });
}
