import type { Pause } from "../engine/result.ts";
import type { Simulation } from "../engine/simulation.ts";
import { onInterrupt } from "./interrupt.ts";

export interface Saving {
  everyMilliseconds: number;
  save(): Promise<void>;
}

/** Runs to `until` or to a Ctrl-C. With `saving` it saves at the start, at intervals and at the end. */
export async function advance(
  simulation: Simulation,
  until: number | undefined,
  saving: Saving | undefined,
): Promise<Pause> {
  let interrupted = false;
  onInterrupt(() => {
    interrupted = true;
    simulation.pause();
  });
  await saving?.save();
  for (;;) {
    const running = simulation.advanceTo(until);
    if (interrupted) simulation.pause();
    const timer = saving && setTimeout(() => simulation.pause(), saving.everyMilliseconds);
    const pause = await running.finally(() => clearTimeout(timer));
    // A run resumed from after `stop()` would go on past it. From the checkpoint before, it stops at the same event.
    if (pause.reason !== "stopped") await saving?.save();
    if (pause.reason !== "paused" || interrupted) return pause;
  }
}
