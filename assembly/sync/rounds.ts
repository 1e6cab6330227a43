// The life of a run on one thread among several. All threads see the same result of each round, so they all leave
// `Running` after the same one.
//
//   Paused    → Running    the host resumes, and the thread reports in a new round
//   Running   → Draining   GVT reached `until` or a halt, or a thread asked: undo all after GVT, and send one more marker
//   Draining  → Paused     all those markers are in, so the links are empty
import { until } from "../alone";
import { sweepIfCluttered } from "../events/annihilation";
import { peek } from "../events/queue";
import { timeOf } from "../events/record";
import { cancelHeldBefore } from "../history/cancellation";
import { collectFossils } from "../history/fossils";
import { head, tail } from "../history/log";
import { rollBackToGvt } from "../history/rollback";
import { Invariant, Marker } from "../layout";
import { check } from "../thread";
import { publishAll, receiveAll } from "./delivery";
import { discardRound, finishRound, gvt, missingReports, report, resetGvt } from "./gvt";
import { clearHalt } from "./halt";
import { steerWindow } from "./window";

export const enum Phase {
  Paused,
  Running,
  Draining,
}

export let phase: Phase = Phase.Paused;
let pauseWanted: bool = false;

export function startRounds(): void {
  phase = Phase.Running;
  pauseWanted = false;
  clearHalt();
  resetGvt();
  report(peek(), 0);
}

export function requestPause(): void {
  pauseWanted = true;
}

/** Exchanges records with the other threads and moves the rounds on. Returns whether one ended. */
export function synchronise(): bool {
  if (phase == Phase.Paused) return false;
  receiveAll();
  const ended = missingReports() == 0;
  if (ended && phase == Phase.Draining) {
    discardRound();
    phase = Phase.Paused;
  } else if (ended) {
    if (finishRound() != 0 || timeOf(gvt) >= until) cut();
    else startNextRound();
  }
  publishAll();
  return ended;
}

function startNextRound(): void {
  while (cancelHeldBefore(peek()));
  report(peek(), pauseWanted ? Marker.Pause : 0);
  collectFossils();
  steerWindow();
  sweepIfCluttered();
}

function cut(): void {
  rollBackToGvt();
  while (cancelHeldBefore(0));
  report(0, 0);
  collectFossils();
  check(head == tail, Invariant.PauseLeavesNoHistory);
  phase = Phase.Draining;
}
