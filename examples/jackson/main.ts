import { replicate, summarize } from "tidewarp";
import model, { measure } from "./model.ts";
import { jackson } from "./theory.ts";

const runs = await replicate(model, { seeds: 40, until: 2000, measure });
const theory: Record<string, number> = jackson(model.params);
for (const { metric, mean, low, high } of summarize(runs)) {
  const [simulated, from, to, exact] = [mean, low, high, theory[metric]].map((figure) => figure.toFixed(4));
  console.log(`${metric}: ${simulated} (95% interval ${from} to ${to}); theory ${exact}`);
}
