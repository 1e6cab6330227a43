export type { Duration } from "./duration.ts";
export type { AnyMachine } from "./machine.ts";
export { occurrenceOf } from "./occurrence.ts";
export { type ChartDefinition, type ChartState, withChart } from "./process.ts";
