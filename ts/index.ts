export type { CommitContext, Context, FieldArray, Journal, Payload, TimerName } from "./model/definition.ts";
export { type ErrorCode, TidewarpError } from "./model/errors.ts";
export type { FieldType } from "./model/field-types.ts";
export { limits } from "./model/limits.ts";
export {
  type AnyModel,
  type ContextOf,
  defineModel,
  type EventsOf,
  isModel,
  type Model,
  type OutputOf,
  type ParamsOf,
  type StatesOf,
} from "./model/model.ts";
export { type Value, value } from "./model/value.ts";
export { Rand } from "./random/rand.ts";
export type { Random } from "./random/random.ts";
export type { SimulateOptions, StartOptions } from "./engine/options.ts";
export type { Pause, Profile, Progress, Result, Stats } from "./engine/result.ts";
export { serve } from "./engine/serve.ts";
export { simulate, type Simulation, start } from "./engine/simulation.ts";
export type { ReplicateOptions } from "./replicate/options.ts";
export { replicate, type Replication } from "./replicate/replicate.ts";
export { type Estimate, summarize, type Summary, type SummaryOptions } from "./replicate/summarize.ts";
