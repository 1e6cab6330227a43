import type { Pause } from "../engine/result.ts";
import { efficiency, eventsPerSecond, figures, formatTable } from "./figures.ts";
import { toJson } from "./json.ts";

const endings: Record<Pause["reason"], string> = {
  until: "the end of the run",
  empty: "no event is left",
  stopped: "the model stopped",
  paused: "interrupted",
};

/** What a run did, as labels and values for people. */
export function describeRun({ reason, now, stats, whyOneThread }: Pause): [label: string, value: string][] {
  const { count, percent } = figures;
  const undone = `${count(stats.rolledBack)} events undone in ${count(stats.rollbacks)} rollbacks`;
  return [
    ["virtual time", `${figures.rounded(now)} (${endings[reason]})`],
    ["events", `${count(stats.committed)} in ${stats.seconds.toFixed(2)} s`],
    ["events a second", count(eventsPerSecond(stats))],
    ["threads", `${stats.workers}${whyOneThread === undefined ? "" : ` (${whyOneThread})`}`],
    ["efficiency", `${percent(efficiency(stats))}${stats.rolledBack > 0 ? ` (${undone})` : ""}`],
    ["peak memory", figures.bytes(stats.peakBytes)],
  ];
}

/** Prints what a run did, and those of a command's own `findings` that are defined. */
export function printSummary(pause: Pause, findings: Record<string, unknown>, json: boolean | undefined): void {
  const { reason, now, stats, whyOneThread } = pause;
  if (json) {
    const figured = { eventsPerSecond: eventsPerSecond(stats), efficiency: efficiency(stats) };
    const summary = { reason: reason === "paused" ? "interrupted" : reason, now, whyOneThread };
    return console.log(toJson({ ...summary, stats: { ...stats, ...figured }, ...findings }, 2));
  }
  const found = Object.entries(findings).filter(([, value]) => value !== undefined);
  const lines = found.map(([name, value]) => [
    name.replace(/[A-Z]/g, " $&").toLowerCase(),
    typeof value === "string" ? value : toJson(value),
  ]);
  console.log(formatTable([...describeRun(pause), ...lines]));
}
