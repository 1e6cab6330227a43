import { html } from "lit-html";
import type { PholdTotals } from "tidewarp/phold";
import { rate } from "./measures.ts";
import type { Sample } from "./track.ts";

export interface Contestant {
  name: string;
  colour: string;
  samples: Sample[];
  totals?: PholdTotals;
}

export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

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
