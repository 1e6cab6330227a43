import type { WarpEntry } from "tidewarp/testing";
import { LANES } from "./model.ts";

const count = (amount: number, noun: string) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
const at = ({ message }: WarpEntry) => message.time.toFixed(1);
const who = ({ process }: WarpEntry) => LANES[process];

/** One move in words. */
export function caption(entries: WarpEntry[], gvt: number): string {
  const all = (kind: WarpEntry["kind"]) => entries.filter((entry) => entry.kind === kind);
  const say = (kind: WarpEntry["kind"], words: (first: WarpEntry, amount: number) => string) =>
    all(kind).length > 0 ? [words(all(kind)[0], all(kind).length)] : [];
  const [straggler] = all("straggler");
  const undone = count(all("rolledBack").length, "event");
  const sentences = [
    ...say("injected", (entry) => `An event from outside lands on ${who(entry)} at ${at(entry)}.`),
    ...say("straggler", (entry) =>
      entry.message.anti
        ? `An anti-message finds that its twin has already run on ${who(entry)}: ${undone} undone.`
        : `A straggler at ${at(entry)} is in ${who(entry)}'s past: ${undone} undone.`,
    ),
    ...(straggler ? [] : say("ran", (entry) => `${who(entry)} runs its event at ${at(entry)}.`)),
    ...say("annihilated", (_, amount) => `${count(amount, "event")} annihilated.`),
    ...say("withheld", (_, amount) => `${count(amount, "anti-message")} held back, in case the same is sent again.`),
    ...say("matched", () => "It sends the same as before, so no anti-message is needed."),
    ...say("antiMessage", (_, amount) => `${count(amount, "anti-message")} sent to cancel what was sent too soon.`),
    ...say("committed", (_, amount) => `GVT reaches ${gvt.toFixed(1)}: ${count(amount, "event")} can never be undone.`),
  ];
  return sentences.join(" ") || "Messages are on their way.";
}
