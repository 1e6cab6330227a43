// The space-time diagram: virtual time runs to the right, with one lane a process.
import { html, nothing, svg } from "lit-html";
import { LANES, UNTIL } from "./model.ts";
import { flightMoves, type Mark, type Rollback, type Scene } from "./scene.ts";

const [LEFT, RIGHT, TOP, LANE_HEIGHT] = [34, 14, 30, 62];
const BOTTOM = TOP + LANES.length * LANE_HEIGHT;
const TICKS = [0, 20, 40, 60, 80, 100];

const mix = (from: number, to: number, share: number) => from + (to - from) * Math.min(share, 1);
const y = (lane: number) => TOP + (lane + 0.5) * LANE_HEIGHT;

/** `phase` goes from 0 to 1 as the last move plays out. */
export function diagram(scene: Scene, phase: number, width: number, onPick: (lane: number, time: number) => void) {
  const scale = (width - LEFT - RIGHT) / UNTIL;
  const x = (time: number) => LEFT + time * scale;
  const age = (since: number) => scene.move + phase - since;
  const fade = (since: number, moves: number) => Math.max(1 - age(since) / moves, 0);
  const eased = 1 - (1 - phase) ** 3;
  const gvt = mix(scene.before.gvt, scene.now.gvt, eased);
  const radius = width < 600 ? 4.5 : 7;
  const marks = [...scene.marks.values()];

  function lane(name: string, index: number) {
    const clock = Math.max(mix(scene.before.clocks[index], scene.now.clocks[index], eased), gvt);
    return svg`<line class="lane" x1=${LEFT} x2=${x(UNTIL)} y1=${y(index)} y2=${y(index)} />
      <line class="done" x1=${LEFT} x2=${x(gvt)} y1=${y(index)} y2=${y(index)} />
      <line class="ahead" x1=${x(gvt)} x2=${x(clock)} y1=${y(index)} y2=${y(index)} />
      <text class="name" x="14" y=${y(index) + 5}>${name}</text>`;
  }

  function rollback({ lane, from, to, since }: Rollback) {
    if (age(since) >= 4) return nothing;
    const [left, right] = [x(mix(from, to, 1.5 * age(since))), x(from) + radius + 6];
    return svg`<g class="rollback" opacity=${Math.min(2 * fade(since, 4), 1)}>
      <path d="M${right} ${y(lane) - 15}H${left - 4}l-13 15 13 15H${right}z" />
      <text x=${Math.min((x(to) + right) / 2, width - 30)} y=${y(lane) - 21}>rollback</text></g>`;
  }

  function path({ message, status, since, sentInMove, chasedInMove, withheld }: Mark) {
    const opacity = status === "annihilated" ? fade(since, 2) : 1;
    if (message.sender < 0 || message.sender === message.target || opacity === 0) return nothing;
    const [x1, y1] = [x(message.sentAt), y(message.sender)];
    const along = (share: number) => [mix(x1, x(message.time), share), mix(y1, y(message.target), share)];
    const flown = status === "flying" ? age(sentInMove) / flightMoves(message) : 1;
    const [x2, y2] = along(flown);
    const chase = chasedInMove !== undefined && status !== "annihilated";
    const [antiX, antiY] = along(
      chase ? Math.min(age(chasedInMove) / flightMoves({ anti: true }), flown, 1) * 0.88 : 0,
    );
    const look = chasedInMove !== undefined ? "cancelled" : withheld ? "withheld" : status;
    return svg`<line class="path ${look}" x1=${x1} y1=${y1} x2=${x2} y2=${y2} opacity=${opacity} />
      ${status === "flying" ? svg`<circle class="message" cx=${x2} cy=${y2} r=${radius * 0.55} />` : nothing}
      ${chase ? svg`<g class="anti" transform="translate(${antiX} ${antiY})"><circle r=${radius + 1} /><path d="M-3.5 0h7" /></g>` : nothing}`;
  }

  function event({ message, status, since, matchedInMove }: Mark) {
    if (status === "flying" || message.time >= UNTIL) return nothing;
    const ripple = (look: string, from: number, reach: number) =>
      age(from) < 2
        ? svg`<circle class="ripple ${look}" r=${radius + reach * age(from)} opacity=${fade(from, 2)} />`
        : nothing;
    const reach = radius * 1.35;
    const shape =
      status === "annihilated"
        ? svg`<path class="cross" d="M-4-4l8 8m0-8l-8 8" opacity=${0.35 + 0.65 * fade(since, 6)} />`
        : message.sender < 0
          ? svg`<path class="event ${status}" d="M0 ${-reach}L${reach} 0 0 ${reach} ${-reach} 0z" />`
          : svg`<circle class="event ${status}" r=${radius} />`;
    const isLoud = status === "annihilated" || (message.sender < 0 && status === "queued");
    return svg`<g transform="translate(${x(message.time)} ${y(message.target)})">
      ${status === "queued" && !isLoud ? nothing : ripple(status, since, isLoud ? 12 : 3)}
      ${matchedInMove === undefined ? nothing : ripple("matched", matchedInMove, 12)} ${shape}</g>`;
  }

  function pick({ clientX, clientY, currentTarget }: MouseEvent) {
    const { left, top } = (currentTarget as Element).getBoundingClientRect();
    const [lane, time] = [Math.floor((clientY - top - TOP) / LANE_HEIGHT), (clientX - left - LEFT) / scale];
    if (lane in LANES && time >= 0 && time < UNTIL) onPick(lane, time);
  }

  const label = Math.min(Math.max(x(gvt), 36), width - 36);
  return html`<svg
    class="diagram"
    width=${width}
    height=${BOTTOM + 26}
    role="img"
    aria-label="Space-time diagram"
    @click=${pick}
  >
    <rect class="tide" x=${LEFT} y=${TOP} width=${gvt * scale} height=${BOTTOM - TOP} />
    ${TICKS.map(
      (time) => svg`<line class="tick" x1=${x(time)} x2=${x(time)} y1=${TOP} y2=${BOTTOM} />
        <text x=${x(time)} y=${BOTTOM + 18}>${time === 0 ? "time 0" : time}</text>`,
    )}
    ${LANES.map(lane)}
    <g class="gvt">
      <line x1=${x(gvt)} x2=${x(gvt)} y1=${TOP - 8} y2=${BOTTOM} />
      <rect x=${label - 34} y="4" width="68" height="20" rx="10" />
      <text x=${label} y="18">GVT ${gvt.toFixed(0)}</text>
    </g>
    ${marks.map(path)} ${scene.rollbacks.map(rollback)} ${marks.map(event)}
  </svg>`;
}
