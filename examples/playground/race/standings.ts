import { html } from "lit-html";
import type { PholdTotals } from "tidewarp/phold";
import type { Points } from "../plot.ts";
import type { Sample } from "./track.ts";

export interface Contestant {
  name: string;
  colour: string;
  samples: Sample[];
  totals?: PholdTotals;
}

export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
export const percent = (share: number) => `${Math.round(100 * share)}%`;

const START: Sample = { seconds: 0, committed: 0, processed: 0, rolledBack: 0 };

/** Committed events a second between two samples. */
export const rate = (to: Sample, from = START) => (to.committed - from.committed) / (to.seconds - from.seconds);
/** The share of the work between two samples that was not undone. */
export const efficiency = (to: Sample, from = START) =>
  Math.max(1 - (to.rolledBack - from.rolledBack) / (to.processed - from.processed || 1), 0);

/** A measure over each interval between samples, but for intervals that are too short to mean much. */
function curve({ samples }: Contestant, measure: typeof rate): Points {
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
export function curves(contestants: Contestant[], measure: typeof rate): Points[] {
  const all = contestants.map((contestant) => curve(contestant, measure));
  const [[plainSeconds]] = all;
  if (plainSeconds.length > 0) plainSeconds[1] = Math.max(...all.flatMap(([seconds]) => seconds));
  return all;
}

export function standings(contestants: Contestant[], running: boolean) {
  const rates = contestants.map(({ samples }) => (samples.length > 0 ? rate(samples.at(-1)!) : 0));
  const current = running ? contestants.find(({ totals }) => !totals) : undefined;
  const row = (contestant: Contestant, index: number) => {
    const { name, colour, totals } = contestant;
    const digest = totals && (totals.digest >>> 0).toString(16).padStart(8, "0");
    const figure = html`<b>${compact(rates[index])}</b> events/s · ${(rates[index] / rates[0]).toFixed(2)}×`;
    return html`<li style="--colour: var(--${colour})">
      <span class="name">${name}</span>
      <span class="bar"><i style="width: ${(100 * rates[index]) / Math.max(...rates, 1)}%"></i></span>
      <span class="rate">${rates[index] > 0 ? figure : "–"}</span>
      <code class="digest">${digest ? `digest ${digest}` : contestant === current ? "running…" : ""}</code>
    </li>`;
  };
  return html`<ol class="standings">
    ${contestants.map(row)}
  </ol>`;
}

/** What the digests say, once all are in. */
export function verdict(contestants: Contestant[]): string | undefined {
  if (!contestants.every(({ totals }) => totals)) return undefined;
  const { events, digest } = contestants[0].totals!;
  if (contestants.some(({ totals }) => totals!.events !== events || totals!.digest !== digest))
    return "The digests differ, which is a bug.";
  return `The digests are equal: each committed the same ${events.toLocaleString("en")} events, in the same order at every process.`;
}
