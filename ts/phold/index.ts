export { phold, pholdObjects, type PholdState } from "./models.ts";
export { plainLoop } from "./plain-loop.ts";
export { type PholdParams, type PholdTotals, pholdTotals, workloads } from "./workloads.ts";
