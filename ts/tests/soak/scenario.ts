// What a seed decides before its trial begins.
import { drawParams, kinds } from "../models/scramble.js";
import { Dice } from "./dice.ts";

export type Scenario = ReturnType<typeof drawScenario>;
export type Leg = ReturnType<typeof drawLeg>;

/** One seed in this many runs long enough for the queue to change its buckets and sweep itself. */
const LONG_EVERY = 100;

export function drawScenario(seed: number) {
  const dice = new Dice(`scenario ${seed}`);
  const long = seed % LONG_EVERY === LONG_EVERY - 1;
  const counts: Record<string, number> = {};
  // Events run in long batches only among many processes whose handlers seldom do more than send.
  const calm = seed % 5 === 2;
  const processCount = calm ? dice.pick(12, 40) : dice.pick(1, 2, 3, 4, 4, 6, 6, 9, long ? 40 : 12);
  const chosenKinds = Array.from({ length: dice.pick(1, 2, 6) }, () =>
    dice.pick(...(calm ? ["flat", "fields", "nested", "immutable"] : kinds)),
  );
  for (let i = 0; i < processCount; i++) {
    const kind = dice.pick(...chosenKinds);
    counts[kind] = (counts[kind] ?? 0) + 1;
  }
  const sequential = dice.chance(0.85);
  const auto = dice.chance(0.1);
  const params = {
    ...drawParams(dice.next),
    ...(calm && { data: dice.pick(0, 0.05), timers: dice.pick(0, 0.05), outputs: dice.pick(0, 0.05) }),
    counts,
    events: dice.pick(1, 1, 2, 4),
    ballast: dice.pick(1, 8, 8, 300),
    stops: dice.pick(0, 0, 0, 0.01, 0.1),
    throws: dice.pick(0, 0, 0, long ? 0 : 0.01),
    deaths: dice.pick(0, 0, 0, long ? 0 : 0.1),
    gaps: dice.pick(0, 0, 0, 0.02),
    whims: dice.chance(0.5),
    // Under "auto", or in a kind with `commit`, the event at which a taint is noticed depends on the threads.
    taints: !sequential && !auto && !counts.nestedCommit && !counts.undoCommit && dice.chance(0.7),
    stillbirths: dice.chance(0.02) ? 0.3 : 0,
  };
  const eventsPerTime = (processCount * params.events * (1 + 5 * params.fan)) / (1 - params.zero);
  const span = 0.5 + params.step + (long ? 4000 : calm ? 300 : dice.pick(30, 80, 160)) / eventsPerTime;
  // Whole times fall on events when delays are whole.
  const pauses = Array.from({ length: dice.pick(0, 0, 1, 3) }, () => dice.pick(Math.floor, Number)(dice.next() * span));
  return {
    seed,
    params,
    until: params.deaths > 0 && params.timers < 0.5 && dice.chance(0.5) ? Infinity : span,
    pauses: pauses.sort((a, b) => a - b),
    /** The sequential engine knows no injections or tainted states. With those, one real thread gives the answer. */
    sequential,
    /** Whether it starts on one thread, and moves to several and back as the clock makes them seem faster. */
    auto,
    /** For each pause, and for the start. */
    injections: [0, ...pauses].map(() =>
      Array.from({ length: sequential ? 0 : dice.below(4) }, () => ({
        to: dice.below(processCount),
        delay: dice.pick(0, 0, 1, dice.next()),
      })),
    ),
    /** Whether the run goes on after `ctx.stop()`. */
    resumes: dice.chance(0.5),
    /** The run moves from each of these to the next through a checkpoint, at a pause. */
    legs: Array.from({ length: pauses.length > 0 ? dice.pick(1, 1, 2) : 1 }, () => drawLeg(dice, processCount)),
  };
}

function drawLeg(dice: Dice, processCount: number) {
  const workers = dice.pick(2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 8);
  const link = dice.pick("shared", "shared", "delayed", "network");
  return {
    options: {
      workers,
      cancellation: dice.pick("aggressive", "lazy"),
      window: dice.pick(undefined, undefined, undefined, Infinity, Infinity, 1, dice.pick(0, 0.3)),
      checkPurity: dice.chance(0.9) ? false : dice.pick<boolean | string>(true, "sample"),
    },
    /** The thread of each process, or undefined for the default placement. */
    owners: dice.chance(0.3) ? undefined : Array.from({ length: processCount }, () => dice.below(workers)),
    /** Threads of one host share a memory. */
    hostCount: link === "shared" ? 1 : dice.pick(2, 2, Math.min(workers, 3), Math.min(workers, 5)),
    link: {
      kind: link,
      delaySteps: dice.pick(1, 2, 8) * workers,
      loss: dice.pick(0.02, 0.1, 0.25),
      batchBytes: dice.pick(256, 4096, 4096),
      frameBytes: dice.pick(256, 4096, 4096),
    },
    settings: {
      historySlots: dice.pick(2, 8, 8, 32, 32, 256),
      segmentBytes: dice.pick(256, 256, 1024, 8192),
      speculationBytes: dice.pick(0, 2000, 2 ** 20, 2 ** 20, 2 ** 20),
      outputCreditBytes: dice.pick(0, 1000, 2 ** 20),
      firstPosition: dice.pick(0, 2 ** 31, 2 ** 32, 2 ** 32) - dice.below(dice.pick(8, 64, 256)),
    },
    /** The most events that a thread runs in one step. */
    burst: dice.pick(1, 4, 16, 64),
    /** The chances, at each step, that the threads change their speeds, and that the caller asks for a pause. */
    drift: dice.pick(0, 0.01, 0.1),
    interruptions: dice.pick(0, 0, 0, 0.01),
  };
}
