// Prints what a model with every feature gives on one thread and on two, and whether this process may generate code.
import { stringify } from "devalue";
import { simulate } from "tidewarp";
import { scramble } from "../models/scramble.js";

const runs = [];
for (const workers of [1, 2]) {
  const result = await simulate(scramble, { until: 40, workers });
  const states = stringify(scramble.kinds.map(({ name }) => result.states(name)));
  runs.push({ states, rolledBack: result.stats.rolledBack > 0 });
}
const generates = await Promise.resolve()
  .then(() => new Function("return true")())
  .catch(() => false);
console.log(JSON.stringify({ generates, runs }));
