export type { NatsOptions } from "./connection.ts";
export { type ClusterNode, join, type JoinOptions } from "./join.ts";
export type { ClusterOptions, OnCluster } from "./options.ts";
export { replicate, simulate, start } from "./runs.ts";
