// What does it cost callers to have fewer agents? Each scenario runs for a day, with 40 seeds.
import { replicate, summarize } from "tidewarp";
import model, { measure } from "./model.ts";
import { erlang } from "./theory.ts";

const runs = await replicate(model, {
  seeds: 40,
  scenarios: { "14 agents": {}, "12 agents": { agents: 12 }, "14, nobody hangs up": { meanPatience: Infinity } },
  until: 25 * 3600,
  measure,
});

const range = ({ mean, high }: { mean: number; high: number }) =>
  `${mean.toPrecision(3)} ± ${(high - mean).toPrecision(2)}`;
console.table(
  summarize(runs).map((row) => ({
    scenario: row.scenario,
    metric: row.metric,
    mean: range(row),
    "against 14 agents": row.difference ? range(row.difference) : "",
  })),
);
const { agents, callsPerHour, meanTalk } = model.params;
const { queuedShare, wait } = erlang(agents, (callsPerHour[0] + callsPerHour[1]) / 3600, meanTalk);
console.log(`Erlang C, where nobody hangs up: queuedShare ${queuedShare.toFixed(3)}, wait ${wait.toFixed(2)}`);
