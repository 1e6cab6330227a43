import { DEFAULT_MEMORY_LIMIT } from "../../engine/lane-settings.ts";
import type { Pause } from "../../engine/result.ts";
import { efficiency, figures } from "../figures.ts";
import type { EngineFlags } from "../flags.ts";
import type { Ranked } from "./ranking.ts";
import type { Sample } from "./timeline.ts";

export interface Findings {
  pause: Pause;
  flags: EngineFlags;
  samples: Sample[];
  busiest: Ranked[];
  culprits: Ranked[];
}

/** One process with this share of the events, or of those undone, stands out. */
const LARGE_SHARE = 0.2;
const POOR_EFFICIENCY = 0.8;
const SHORT_SECONDS = 1;

const { percent, bytes } = figures;

/** Each rule gives a paragraph if it applies. Backticks mark code. */
const rules: ((findings: Findings) => string | false | undefined)[] = [
  ({ busiest: [hub] }) =>
    hub?.share > LARGE_SHARE &&
    `${hub.name} runs ${percent(hub.share)} of all events. A process stays on one thread, so no number of threads can make this run more than about ${(1 / hub.share).toFixed(1)} times as fast as one. Split it into several processes, or use the cores for several seeds with \`tidewarp replicate\`.`,
  ({ pause: { stats }, culprits: [first] }) =>
    efficiency(stats) < 0.95 &&
    first?.share > LARGE_SHARE &&
    `Late events from ${first.name} caused ${percent(first.share)} of the undoing: its thread lags behind those it sends to. Give that thread less else to do, or put the process with its receivers (the \`placement\` option).`,
  ({ pause: { stats }, flags }) =>
    efficiency(stats) < POOR_EFFICIENCY &&
    `${percent(1 - efficiency(stats))} of the events run were rolled back. Processes that talk to each other should have neighbouring indices, which share a thread, and longer delays between threads help. Compare with \`--workers 1\`${flags.window === undefined ? "" : ", with a smaller `--window` or none"}${flags.cancellation === "lazy" ? "" : ", and with `--cancellation lazy`"}.`,
  ({ pause: { stats }, flags }) =>
    flags.cancellation === "lazy" &&
    stats.antiMessages > 9 * stats.lazyMatched &&
    `Lazy cancellation saved only ${percent(stats.lazyMatched / (stats.lazyMatched + stats.antiMessages))} of the anti-messages, and it delays the rest. Try \`--cancellation aggressive\`.`,
  ({ pause: { stats }, flags: { memoryLimit = DEFAULT_MEMORY_LIMIT } }) =>
    stats.peakBytes > 0.75 * memoryLimit &&
    `Memory reached ${bytes(stats.peakBytes)} of the limit of ${bytes(memoryLimit)}. Near the limit threads wait for GVT, and past it the run fails. Raise \`--memory-limit\`.`,
  ({ samples }) => {
    const [early, middle, late] = [1, 2, 3].map(
      (third) => samples[Math.ceil((third * samples.length) / 3) - 1]?.memoryBytes,
    );
    return (
      middle > 1.2 * early &&
      late > 1.2 * middle &&
      late - early > 2 ** 25 &&
      `Memory kept growing, from ${bytes(early)} to ${bytes(late)}. Look for events that are scheduled faster than they run.`
    );
  },
  ({ pause: { stats, whyOneThread } }) =>
    stats.workers === 1 &&
    `The run ended on one thread${whyOneThread === undefined ? "" : ` (${whyOneThread})`}, where nothing rolls back. To see how the model does on several, give \`--workers\` a number above 1.`,
  ({ pause: { stats } }) =>
    stats.seconds < SHORT_SECONDS &&
    "The run took less than a second, so its speed mostly shows start-up and code that was not yet compiled.",
];

export function advise(findings: Findings): string[] {
  const advice = rules.map((rule) => rule(findings)).filter((text) => typeof text === "string");
  return advice.length > 0 ? advice : ["Nothing stands out: no process dominates, and little was rolled back."];
}
