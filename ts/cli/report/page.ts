import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import escape from "escape-html";
import { figures } from "../figures.ts";
import { drawPlots } from "./plots.ts";
import type { Ranked } from "./ranking.ts";
import type { Series } from "./timeline.ts";

export interface Page {
  title: string;
  facts: [label: string, value: string][];
  advice: string[];
  series: Series;
  busiest: Ranked[];
  culprits: Ranked[];
}

const plots: [series: keyof Series, caption: string, unit: string][] = [
  ["gvt", "Global virtual time (GVT)", "GVT"],
  ["speed", "Committed events a second", "events/s"],
  ["efficiency", "Efficiency: events not rolled back, in %", "%"],
  ["memory", "Memory, in MB", "MB"],
];

const style = `
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2730; background: #fff; max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem; overflow-wrap: anywhere } h2, figcaption { font-size: 1.05rem; font-weight: 600; margin: 1.5rem 0 .5rem }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1.5rem } dt, th, .hint { color: #55636e } dd, figure { margin: 0 }
li { margin-bottom: .4rem } code { background: #eef2f5; padding: 0 .25em; white-space: nowrap }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: 0 2.5rem } .pair > * { min-width: 0 }
section table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
section :is(th, td) { text-align: right; font-weight: 400; padding: .15rem .4rem; border-bottom: 1px solid #e3e8ec }
section :is(th, td):first-child { text-align: left; overflow-wrap: anywhere } meter { width: 6rem }`;

/** One page that loads nothing else. All of the user's text goes through `escape`. */
export function renderPage({ title, facts, advice, series, busiest, culprits }: Page): string {
  const library = (file: string): string =>
    readFileSync(createRequire(import.meta.url).resolve(`uplot/dist/${file}`), "utf8");
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${escape(title)}</title>
<style>${library("uPlot.min.css")}${style}</style>
<h1>${escape(title)}</h1>
<dl>${facts.map(([label, value]) => `<dt>${label}</dt><dd>${escape(value)}</dd>`).join("\n")}</dl>
<h2>Advice</h2>
<ul id="advice">${advice.map((text) => `<li>${escape(text).replace(/`([^`]+)`/g, "<code>$1</code>")}</li>`).join("\n")}</ul>
<div class="pair">
${plots.map(([name, caption, unit]) => `<figure data-series="${name}" data-unit="${unit}"><figcaption>${caption}</figcaption></figure>`).join("\n")}
<section id="busiest"><h2>Busiest processes</h2>${renderRanking(busiest, "events committed", "No event ran.")}</section>
<section id="culprits"><h2>Processes that caused rollbacks</h2>${renderRanking(culprits, "events undone", "No straggler or anti-message undid an event.")}</section>
</div>
<script>${library("uPlot.iife.min.js")}</script>
<script>(${drawPlots})(uPlot, ${JSON.stringify(series)});</script>
</html>
`;
}

function renderRanking(ranking: Ranked[], counted: string, otherwise: string): string {
  if (ranking.length === 0) return `<p class="hint">${otherwise}</p>`;
  const rows = ranking.map(
    ({ name, count, share }) =>
      `<tr><td>${escape(name)}</td><td>${figures.count(count)}</td><td>${figures.percent(share)} <meter value="${share}"></meter></td></tr>`,
  );
  return `<table><tr><th>process</th><th>${counted}</th><th>share</th></tr>\n${rows.join("\n")}</table>`;
}
