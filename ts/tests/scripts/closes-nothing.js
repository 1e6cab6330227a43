import { start } from "tidewarp";
import { doomed } from "../models/fault-cases.js";

const committed = [];
for (const workers of [1, 2]) {
  await start(doomed, { workers });
  const simulation = await start(doomed, { workers, onOutput() {}, signal: new AbortController().signal });
  committed.push((await simulation.runUntil(10)).stats.committed);
}
console.log(JSON.stringify(committed));
