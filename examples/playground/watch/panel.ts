import { html, render } from "lit-html";
import { choice, figures } from "../controls.ts";
import { autoplay, eachFrame } from "../frames.ts";
import { caption } from "./caption.ts";
import { diagram } from "./diagram.ts";
import { Director, type Script } from "./director.ts";

const FIRST_SEED = 1;
/** The first picture is of a run under way. */
const OPENING_MOVES = 16;
const MOVES_PER_SECOND = 1.4;

const legend = {
  queued: "queued",
  speculative: "run, not yet safe",
  undone: "rolled back",
  committed: "committed",
  anti: "anti-message",
  withheld: "anti-message held back",
  annihilated: "annihilated",
};

const explanations = {
  aggressive: "A rollback now cancels at once all that the undone events sent.",
  lazy: "A rollback now waits to see whether the undone events send the same again.",
};

export function showWatch(panel: HTMLElement): void {
  let director = new Director({ seed: FIRST_SEED, cancellation: "aggressive", drops: [] });
  let words = "";
  let playing = autoplay;
  let speed = 1;
  let phase = 1;

  function move(): void {
    const moved = director;
    words = caption(director.move(), director.scene.now.gvt);
    phase = 0;
    if (!director.warp.finished) return;
    void director.agreesWithOneThread().then((agrees) => {
      if (moved !== director) return;
      words = `All is committed. Every state ${agrees ? "equals" : "should equal, but differs from,"} that of a run on one thread, with no rollback.`;
      draw();
    });
  }

  function restart(changes: Partial<Script>): void {
    director.warp.close();
    director = new Director({ ...director.script, ...changes });
    words = changes.cancellation
      ? `The same run again. ${explanations[changes.cancellation]}`
      : "Each process starts with one event in its queue.";
    phase = 0;
  }

  function drop(lane: number, time: number): void {
    if (time > director.warp.gvt && !director.warp.finished) {
      director.drop(lane, time);
      move();
    } else words = "That time is behind GVT, where nothing can change any more. Click to the right of the line.";
  }

  function draw(): void {
    const { scene, script, warp } = director;
    const count = (kind: Parameters<typeof scene.counts.get>[0]) => scene.counts.get(kind) ?? 0;
    const best = warp.finished ? undefined : director.bestDrop();
    const then =
      <T>(act: (value: T) => unknown) =>
      (value: T) => (act(value), draw());
    const play = () => (warp.finished ? (restart({}), (playing = true)) : (playing = !playing));
    const cancellations: [string, Script["cancellation"]][] = [
      ["Aggressive", "aggressive"],
      ["Lazy", "lazy"],
    ];
    render(
      html`<div class="toolbar">
          <div class="buttons">
            <button class="primary" @click=${then(play)}>
              ${warp.finished ? "Replay" : playing ? "Pause" : "Play"}
            </button>
            <button ?disabled=${warp.finished} @click=${then(() => ((playing = false), move()))}>Step</button>
            <button class="danger" ?disabled=${!best} @click=${then(() => drop(best!.lane, best!.time))}>
              Drop straggler
            </button>
            <button @click=${then(() => restart({ seed: script.seed + 1, drops: [] }))}>New run</button>
          </div>
          ${choice(
            "Speed",
            [
              ["1×", 1],
              ["4×", 4],
            ],
            speed,
            then((chosen: number) => (speed = chosen)),
          )}
          ${choice(
            "Cancellation",
            cancellations,
            script.cancellation,
            then((cancellation: Script["cancellation"]) => restart({ cancellation })),
          )}
        </div>
        <div class="stage">
          ${diagram(scene, phase, Math.max(panel.clientWidth - 16, 200), (lane, time) => (drop(lane, time), draw()))}
          <p class="caption" aria-live=${playing ? "off" : "polite"}>${words}</p>
          <ul class="legend">
            ${Object.entries(legend).map(([look, name]) => html`<li class=${look}>${name}</li>`)}
          </ul>
        </div>
        ${figures({
          Run: count("ran"),
          Committed: count("committed"),
          "Rolled back": count("rolledBack"),
          "Anti-messages": count("antiMessage"),
          Annihilated: count("annihilated"),
          "Lazy matches": count("matched"),
        })}`,
      panel,
    );
  }

  for (let moves = 0; moves < OPENING_MOVES; moves++) move();
  new ResizeObserver(draw).observe(panel);
  eachFrame(panel, (seconds) => {
    if (phase < 1) phase = Math.min(phase + seconds * MOVES_PER_SECOND * speed, 1);
    else if (playing && !director.warp.finished) move();
    else return;
    draw();
  });
}
