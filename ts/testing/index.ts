export { type SequentialOptions, type SequentialResult, simulateSequentially } from "./sequential.ts";
export { Warp, type WarpEntry, type WarpMessage, type WarpOptions } from "./warp.ts";
export type { Duration } from "../statechart/duration.ts";
export type { Instant } from "./instant.ts";
export type { MachineWorld, MachineWorldOptions } from "./machine-world.ts";
export type { ModelWorld, ModelWorldOptions } from "./model-world.ts";
export { Simulator } from "./simulator.ts";
export type { TraceEntry } from "./trace.ts";
export type { ArmedTimer } from "./world.ts";
