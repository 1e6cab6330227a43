import { html, nothing, render } from "lit-html";
import { workloads } from "tidewarp/phold";
import { choice, slider } from "../controls.ts";
import { linePlot } from "../plot.ts";
import { curves, efficiency, rate } from "./measures.ts";
import { compact, type Contestant, standings, verdict } from "./standings.ts";
import type { Entry, Report } from "./track.ts";

const COLOURS = ["muted", "blue", "teal"];
const CORES = Math.min(Math.max(navigator.hardwareConcurrency, 2), 64);

const percent = (share: number) => `${Math.round(100 * share)}%`;

const notIsolated = html`<p class="notice">
  This page is not cross-origin isolated, so it has no shared memory and races on one thread. For more, serve it with
  <code>Cross-Origin-Opener-Policy: same-origin</code> and <code>Cross-Origin-Embedder-Policy: require-corp</code>.
</p>`;

export function showRace(panel: HTMLElement): void {
  const settings = { sizeExponent: 13, remote: 25, threads: Math.min(CORES, 4), grain: 0, seconds: 3 };
  const lines = COLOURS.slice(0, crossOriginIsolated ? 3 : 2).map((colour, index) => ({ colour, dashed: index === 0 }));
  const x = (seconds: number) => `${seconds} s`;
  const plots = [linePlot(lines, { x, y: compact, leastTop: 1e5 }), linePlot(lines, { x, y: percent, leastTop: 1.05 })];
  const threadCounts = () => (crossOriginIsolated ? [1, settings.threads] : [1]);
  let contestants: Contestant[] = [];
  let track: Worker | undefined;
  let failure: string | undefined;

  function stop(error?: string): void {
    track?.terminate();
    track = undefined;
    failure = error;
    draw();
  }

  function reset(changes: Partial<typeof settings> = {}): void {
    Object.assign(settings, changes);
    const names = threadCounts().map((count) => `Tidewarp, ${count} thread${count > 1 ? "s" : ""}`);
    contestants = ["Plain loop", ...names].map((name, index) => ({ name, colour: COLOURS[index], samples: [] }));
    stop();
  }

  function begin(): void {
    reset();
    const { sizeExponent, remote, grain, seconds } = settings;
    const params = { ...workloads.classic, processes: 2 ** sizeExponent, remote: remote / 100, grain };
    track = new Worker(new URL("./track.ts", import.meta.url), { type: "module" });
    track.onerror = (event) => stop(event.message || "The race's worker did not load.");
    track.onmessage = ({ data }: MessageEvent<Report>) => {
      if ("error" in data) return stop(data.error);
      contestants[data.contestant].samples.push(data.sample);
      contestants[data.contestant].totals = data.totals;
      return verdict(contestants) ? stop() : draw();
    };
    track.postMessage({ params, threads: threadCounts(), seconds } satisfies Entry);
    draw();
  }

  function draw(): void {
    const { sizeExponent, remote, threads, grain, seconds } = settings;
    const waiting = track ? "They run one after another, so that each has the machine to itself." : "Press Start.";
    render(
      html`<div class="toolbar">
          <div class="buttons">
            <button class="primary" @click=${track ? () => stop() : begin}>${track ? "Stop" : "Start"}</button>
          </div>
          ${slider("Processes", (2 ** sizeExponent).toLocaleString("en"), [6, 18], sizeExponent, (to) => reset({ sizeExponent: to }))}
          ${slider("Remote share", `${remote}%`, [0, 100], remote, (to) => reset({ remote: to }))}
          ${crossOriginIsolated ? slider("Threads", `${threads}`, [2, Math.max(CORES, 4)], threads, (to) => reset({ threads: to })) : nothing}
          ${choice(
            "Work an event",
            [
              ["None", 0],
              ["Some", workloads.grain.grain],
            ],
            grain,
            (to) => reset({ grain: to }),
          )}
          ${choice(
            "Length",
            [
              ["Short", 0.5],
              ["Long", 3],
            ],
            seconds,
            (to) => reset({ seconds: to }),
          )}
        </div>
        ${crossOriginIsolated ? nothing : notIsolated} ${standings(contestants, track !== undefined)}
        <p class="caption" role="status">${failure ?? verdict(contestants) ?? waiting}</p>
        <div class="pair">
          <figure>
            <figcaption>Committed events a second</figcaption>
            ${plots[0].element}
          </figure>
          <figure>
            <figcaption>Efficiency: work that is not rolled back</figcaption>
            ${plots[1].element}
          </figure>
        </div>`,
      panel,
    );
    [rate, efficiency].forEach((measure, index) => plots[index].show(curves(contestants, measure)));
  }

  reset();
}
