export { type SequentialOptions, type SequentialResult, simulateSequentially } from "./sequential.ts";
