// Speed and efficiency from a contestant's samples, as figures and as curves.
import type { Points } from "../plot.ts";
import type { Sample } from "./track.ts";

const START: Sample = { seconds: 0, committed: 0, processed: 0, rolledBack: 0 };

/** Committed events a second between two samples. */
export const rate = (to: Sample, from = START) => (to.committed - from.committed) / (to.seconds - from.seconds);
/** The share of the work between two samples that was not undone. */
export const efficiency = (to: Sample, from = START) =>
  Math.max(1 - (to.rolledBack - from.rolledBack) / (to.processed - from.processed || 1), 0);

/** A measure over each interval between samples, but for intervals that are too short to mean much. */
function curve(samples: Sample[], measure: typeof rate): Points {
  const kept = samples.filter(({ seconds }, index) => seconds - (samples[index - 1] ?? START).seconds > 0.1);
  if (kept.length === 0) kept.push(...samples.slice(-1));
  const values = kept.map((sample, index) => measure(sample, kept[index - 1]));
  return kept.length === 0
    ? [[], []]
    : [
        [0, ...kept.map(({ seconds }) => seconds)],
        [values[0], ...values],
      ];
}

/** A curve for each contestant. The plain loop gives one figure, which is drawn across the whole plot. */
export function curves(contestants: { samples: Sample[] }[], measure: typeof rate): Points[] {
  const all = contestants.map(({ samples }) => curve(samples, measure));
  const [[plainSeconds]] = all;
  if (plainSeconds.length > 0) plainSeconds[1] = Math.max(...all.flatMap(([seconds]) => seconds));
  return all;
}
