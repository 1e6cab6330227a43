import { availableCores } from "#platform";
import { whyUnfindable } from "../engine/launchers.ts";
import { limits } from "../model/limits.ts";
import type { AnyModel } from "../model/model.ts";
import type { ReplicateOptions } from "./options.ts";
import { callingThreadRunner, type Runner, threadRunner } from "./runners.ts";

/** Which runners a batch starts on, and which may join them. */
export interface Pool {
  first: Runner[];
  /** Called if the batch turns out long. It goes on without any that fail to start. */
  later?: () => Runner[];
}

export function threadPool(model: AnyModel, size: number, { workers = "auto", spawn }: ReplicateOptions): Pool {
  const count = Math.min(workers === "auto" ? availableCores() : workers, size, limits.threads);
  const threads = (wanted: number): Runner[] => {
    const runners: Runner[] = [];
    try {
      while (runners.length < wanted) runners.push(threadRunner(model, spawn));
      return runners;
    } catch (error) {
      for (const runner of runners) void Promise.allSettled([runner.ready, runner.close()]);
      throw error;
    }
  };
  const possible = workers !== 1 && whyUnfindable(model, spawn) === undefined;
  if (possible && workers !== "auto") return { first: threads(count) };
  const worthwhile = possible && count > 1 && model.kinds.every((kind) => kind.commit === undefined);
  return { first: [callingThreadRunner(model)], later: worthwhile ? () => threads(count - 1) : undefined };
}
