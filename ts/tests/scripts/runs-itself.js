import { defineModel, simulate } from "tidewarp";

export const model = defineModel({ url: import.meta.url, events: {} }).process("cell", { count: 2, on: {} });

await simulate(model, { workers: 2 });
