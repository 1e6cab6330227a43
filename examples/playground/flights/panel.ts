import { html, render } from "lit-html";
import { choice, figures } from "../controls.ts";
import { autoplay, eachFrame } from "../frames.ts";
import { linePlot } from "../plot.ts";
import { airports, LATE, map, VERY_LATE } from "./map.ts";
import { HOUR, World } from "./world.ts";

const clock = (minutes: number) => new Date(Math.round(minutes) * 60_000).toISOString().slice(11, 16);
const hours = (minutes: number) => Math.round(minutes / HOUR).toLocaleString("en");

export async function showFlights(panel: HTMLElement): Promise<void> {
  const plot = linePlot([{ colour: "teal" }, { colour: "red" }], {
    x: (hour) => clock(hour * HOUR),
    y: (minutes) => `${minutes} min`,
    leastTop: 20,
    xSteps: [1, 2, 3, 6, 12, 24],
  });
  const usual = await World.open();
  let fork: World | undefined;
  let playing = autoplay;
  let minutesPerSecond = HOUR / 2;
  let chosen = 0;
  let turn = usual.advanceTo(8 * HOUR);

  /** A simulation takes events only between runs, so the visitor's actions and the frames take turns. */
  const inTurn = (work: () => unknown) => (turn = turn.then(work).then(draw));
  const choose = (airport: number) => inTurn(() => (chosen = airport));

  async function closeAirport(): Promise<void> {
    fork ??= await usual.fork();
    fork.closeAirport(chosen, 4 * HOUR);
  }

  async function discardFork(): Promise<void> {
    await fork?.close();
    fork = undefined;
  }

  function future(world: World, title: string, colour: string) {
    const { arrivals, minutesLate } = world.picture;
    const extra =
      world === fork ? { "Added by you": `${hours(minutesLate - usual.picture.minutesLate)} h` } : undefined;
    return html`<figure class="future" style="--colour: var(--${colour})">
      <figcaption>${title}</figcaption>
      ${map(world, chosen, choose)}
      ${figures({ Arrivals: arrivals.toLocaleString("en"), Delay: `${hours(minutesLate)} h`, ...extra })}
    </figure>`;
  }

  function draw(): void {
    const close = html`<button class="danger" @click=${() => inTurn(closeAirport)}>Close for 4 hours</button>`;
    const invitation = html`<div class="invitation">
      <p>What if <b>${airports[chosen].name}</b> closed now?</p>
      <p>Pick an airport on the map, and close it. The other future appears here.</p>
    </div>`;
    render(
      html`<div class="toolbar">
          <div class="buttons">
            <button class="primary" @click=${() => inTurn(() => (playing = !playing))}>
              ${playing ? "Pause" : "Play"}
            </button>
            <time>Day ${Math.floor(Math.round(usual.now) / (24 * HOUR)) + 1}, ${clock(usual.now)}</time>
          </div>
          <div class="buttons">
            <select
              aria-label="Airport"
              @change=${(event: Event) => choose((event.target as HTMLSelectElement).selectedIndex)}
            >
              ${airports.map(({ name }, index) => html`<option .selected=${index === chosen}>${name}</option>`)}
            </select>
            ${close}
            <button ?disabled=${!fork} @click=${() => inTurn(discardFork)}>Discard fork</button>
          </div>
          ${choice(
            "Speed",
            [
              ["1×", HOUR / 2],
              ["6×", 3 * HOUR],
            ],
            minutesPerSecond,
            (to) => inTurn(() => (minutesPerSecond = to)),
          )}
        </div>
        <div class="pair">
          ${future(usual, "As planned", "teal")} ${fork ? future(fork, "The fork", "red") : invitation}
        </div>
        <ul class="legend">
          <li class="on-time">on time</li>
          <li class="late">${LATE} minutes late</li>
          <li class="very-late">${VERY_LATE} minutes late</li>
          <li class="waiting">waiting for the runway</li>
        </ul>
        <figure class="wide">
          <figcaption>Mean delay of all planes</figcaption>
          ${plot.element}
        </figure>`,
      panel,
    );
    plot.show([usual.picture.delays, fork?.picture.delays ?? [[], []]]);
  }

  await inTurn(() => {});
  eachFrame(panel, (seconds) => {
    const advance = (time: number) => Promise.all([usual.advanceTo(time), fork?.advanceTo(time)]);
    return playing && inTurn(() => playing && advance(usual.now + seconds * minutesPerSecond));
  });
}
