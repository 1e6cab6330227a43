export { type Bin, Histogram, type HistogramOptions } from "./histogram.ts";
export { Level, type LevelSummary, type MergedLevelSummary } from "./level.ts";
export { type Claim, type RequestOptions, Resource, type ResourceChange, type ResourceSummary } from "./resource.ts";
export { Store, type StoreChange, type StoreEntry, type StoreSummary } from "./store.ts";
export { Tally, type TallySummary } from "./tally.ts";
