import { refuse, requireOptions } from "../model/arguments.ts";
import { show } from "../model/errors.ts";
import type { Replication } from "./replicate.ts";
import { studentPoint } from "./student.ts";

/** A mean over replications, with Student's confidence interval from `low` to `high`. One run gives `NaN` for its error. */
export interface Estimate {
  count: number;
  mean: number;
  standardError: number;
  low: number;
  high: number;
}

export interface Summary extends Estimate {
  scenario: string;
  /** A key of the measured object, or `"value"` if `measure` gave a number. */
  metric: string;
  /** This scenario less the baseline, paired by seed. The baseline has none. */
  difference?: Estimate;
}

export interface SummaryOptions {
  /** Default: 0.95. */
  confidence?: number;
  /** The scenario that the others are compared with. Default: the first. */
  baseline?: string;
}

/** By seed. */
type Sample = Map<string, number>;

/**
 * Means, confidence intervals and paired differences: one row for each scenario and metric. A value is a number, a
 * boolean (whose mean is a share), or an object of those.
 *
 * @example
 * const [today, oneMore] = summarize(runs, { confidence: 0.99 });
 * if (oneMore.difference!.high < 0) console.log(`One more agent helps: down from ${today.mean}`);
 */
export function summarize(runs: readonly Replication[], options: SummaryOptions = {}): Summary[] {
  requireOptions("summarize", options, ["confidence", "baseline"]);
  if (!Array.isArray(runs)) refuse("summarize", "runs", "the array that replicate resolves to", runs);
  const { confidence = 0.95, baseline = runs[0]?.scenario } = options;
  if (!(typeof confidence === "number" && confidence > 0 && confidence < 1))
    refuse("summarize", "confidence", "a number between 0 and 1, such as 0.95", confidence);
  const samples = gather(runs);
  if (baseline !== undefined && !samples.has(baseline))
    refuse("summarize", "baseline", `one of ${[...samples.keys()].map(show).join(", ")}`, baseline);
  return [...samples].flatMap(([scenario, metrics]) =>
    [...metrics].map(([metric, sample]) => {
      const row = { scenario, metric, ...estimate([...sample.values()], confidence) };
      const base = samples.get(baseline)!.get(metric);
      if (scenario === baseline || base === undefined) return row;
      const gaps = [...sample].flatMap(([seed, value]) => (base.has(seed) ? [value - base.get(seed)!] : []));
      return { ...row, difference: estimate(gaps, confidence) };
    }),
  );
}

/** By scenario, then by metric. */
function gather(runs: readonly Replication[]): Map<string, Map<string, Sample>> {
  const samples = new Map<string, Map<string, Sample>>();
  for (const { scenario, seed, value } of runs) {
    const metrics = samples.get(scenario) ?? new Map<string, Sample>();
    samples.set(scenario, metrics);
    const named = typeof value === "object" && value !== null ? Object.entries(value) : [];
    for (const [metric, figure] of named.length > 0 ? named : ([["value", value]] as const)) {
      const sample = metrics.get(metric) ?? new Map<string, number>();
      const what = (): string => `${metric} of scenario ${show(scenario)}, seed ${show(seed)}`;
      if (typeof figure !== "number" && typeof figure !== "boolean") refuse("summarize", what(), "a number", figure);
      if (sample.has(String(seed))) refuse("summarize", what(), "given once", "twice");
      metrics.set(metric, sample.set(String(seed), Number(figure)));
    }
  }
  return samples;
}

function estimate(values: number[], confidence: number): Estimate {
  const count = values.length;
  const freedom = count - 1;
  const mean = values.reduce((sum, value) => sum + value, 0) / count;
  if (count < 2) return { count, mean, standardError: NaN, low: NaN, high: NaN };
  const standardError = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / freedom / count);
  const margin = standardError * studentPoint(confidence, freedom);
  return { count, mean, standardError, low: mean - margin, high: mean + margin };
}
