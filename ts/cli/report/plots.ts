import type uPlot from "uplot";
import type { Series } from "./timeline.ts";

/** Runs in the page, which gets its source text: it can use nothing from outside itself. */
export function drawPlots(Plot: typeof uPlot, series: Series): void {
  const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });
  for (const figure of Array.from(document.querySelectorAll<HTMLElement>("[data-series]"))) {
    const name = figure.dataset.series as keyof Series;
    const size = (): { width: number; height: number } => ({ width: figure.clientWidth, height: 200 });
    const options: uPlot.Options = {
      ...size(),
      cursor: { sync: { key: "run" } },
      scales: {
        x: { time: false },
        y: { range: (_plot, _least, most) => [0, name === "efficiency" ? 105 : 1.05 * most || 1] },
      },
      axes: [
        { values: (_plot, ticks) => ticks.map((tick) => `${compact.format(tick)} s`), space: 70 },
        { values: (_plot, ticks) => ticks.map((tick) => compact.format(tick)) },
      ],
      series: [{ label: "wall time" }, { label: figure.dataset.unit, stroke: "#0b6e99", fill: "#0b6e9918", width: 2 }],
    };
    const plot = new Plot(options, [series.seconds as number[], series[name]], figure);
    addEventListener("resize", () => plot.setSize(size()));
  }
}
