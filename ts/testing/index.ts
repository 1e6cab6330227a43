export { type SequentialOptions, type SequentialResult, simulateSequentially } from "./sequential.ts";
export { Warp, type WarpEntry, type WarpMessage, type WarpOptions } from "./warp.ts";
