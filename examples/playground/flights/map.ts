import { html, nothing, svg } from "lit-html";
import model from "../../air-traffic/model.ts";
import { lateness, type World } from "./world.ts";

export const { airports } = model.params;

const [WIDTH, HEIGHT, MARGIN] = [520, 390, 26];
/** Minutes of delay from which a plane changes its colour. */
export const [LATE, VERY_LATE] = [15, 60];

function spread(values: number[], size: number): number[] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return values.map((value) => MARGIN + ((value - least) / (most - least)) * (size - 2 * MARGIN));
}

const xs = spread(
  airports.map(({ longitude }) => longitude),
  WIDTH,
);
const ys = spread(
  airports.map(({ latitude }) => -latitude),
  HEIGHT,
);
const routes = airports
  .flatMap(({ routes }, from) =>
    routes.filter(({ to }) => to > from).map(({ to }) => `M${xs[from]} ${ys[from]}L${xs[to]} ${ys[to]}`),
  )
  .join("");

export function map({ picture, now }: World, chosen: number, choose: (airport: number) => void) {
  const planes = [...picture.planes.values()];

  function airport({ name, routes }: (typeof airports)[number], index: number) {
    const waiting = planes.filter(({ from, slot }) => from === index && slot > now).length;
    const closed = (picture.closedUntil.get(index) ?? 0) > now;
    const isHub = routes.length > 2;
    const label = closed ? `${name}: closed, ${waiting} waiting` : isHub || index === chosen ? name : "";
    const labelX = Math.min(Math.max(xs[index], 5 * label.length), WIDTH - 5 * label.length);
    return svg`<g class="airport ${closed ? "closed" : ""} ${index === chosen ? "chosen" : ""}" @click=${() => choose(index)}>
      <circle class="reach" cx=${xs[index]} cy=${ys[index]} r="16" />
      <circle class="queue" cx=${xs[index]} cy=${ys[index]} r=${waiting && 6 + 4 * Math.sqrt(waiting)} />
      <circle class="field" cx=${xs[index]} cy=${ys[index]} r=${isHub ? 7 : 3.5} />
      <text x=${labelX} y=${ys[index] - 13}>${label}</text></g>`;
  }

  function plane(movement: (typeof planes)[number]) {
    const { from, to, slot, landing } = movement;
    if (now < slot || now >= landing) return nothing;
    const [share, dx, dy] = [(now - slot) / (landing - slot), xs[to] - xs[from], ys[to] - ys[from]];
    const late = lateness(movement, now);
    return svg`<path class="plane ${late >= VERY_LATE ? "very-late" : late >= LATE ? "late" : "on-time"}" d="M6 0-4 4-2 0-4-4z"
      transform="translate(${xs[from] + share * dx} ${ys[from] + share * dy}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})" />`;
  }

  return html`<svg class="map" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Map of airports and planes">
    <path class="routes" d=${routes} />
    ${planes.map(plane)} ${airports.map(airport)}
  </svg>`;
}
