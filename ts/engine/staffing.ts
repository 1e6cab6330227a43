import { availableCores, whyNoThreads } from "#platform";
import { TidewarpError } from "../model/errors.ts";
import { limits } from "../model/limits.ts";
import type { Plan } from "../model/plan.ts";
import { callingThread, whyUnfindable, workerThreads } from "./launchers.ts";
import type { StartOptions } from "./options.ts";
import type { Launcher } from "./protocol.ts";

/** Which threads a run starts on, and which it may move to. */
export interface Staffing {
  first: Launcher;
  /** Under `"auto"`: the threads to try if the run turns out long. */
  other?: Launcher;
  whyOneThread?: string;
}

export function staff({ model, processCount }: Plan, { workers = "auto", spawn }: StartOptions): Staffing {
  const first = callingThread(model);
  if (workers === 1) return { first };
  const obstacle = whyNoThreads();
  if (obstacle !== undefined && workers !== "auto")
    throw new TidewarpError("InvalidOption", `workers is ${workers}, but ${obstacle}`, { value: workers });
  if (obstacle !== undefined) return { first, whyOneThread: obstacle };
  const unfindable = whyUnfindable(model, spawn);
  if (unfindable !== undefined) return { first, whyOneThread: unfindable };
  if (workers !== "auto") return { first: workerThreads(model, workers, spawn) };
  if (model.kinds.some((kind) => kind.commit !== undefined)) {
    return { first, whyOneThread: "a model with commit callbacks uses threads only when workers is a number" };
  }
  const threadCount = Math.min(availableCores(), processCount, limits.threads);
  if (threadCount < 2) return { first, whyOneThread: "there is one core, or one process" };
  return {
    first,
    // The run goes on while they start. Of two cores it keeps one; with more, one late starter would hold up the rest.
    other: workerThreads(model, threadCount, spawn, availableCores() > 2 ? threadCount : 1),
    whyOneThread:
      "the run was too short, or had too few events pending or too little memory left, to repay starting threads",
  };
}
