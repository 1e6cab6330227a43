import { DEFAULT_MEMORY_LIMIT } from "../engine/lane-settings.ts";
import type { StartOptions } from "../engine/options.ts";
import type { Launcher } from "../engine/protocol.ts";
import { processBytesOf } from "../engine/stores.ts";
import type { Plan } from "../model/plan.ts";
import type { Team } from "./team.ts";

/** Long enough to ride out a few rounds of GVT over a network. */
const HISTORY_SLOTS = 32_768;

/** A lane on each thread of a team. */
export function teamLauncher(team: Team, plan: Plan, { memoryLimit = DEFAULT_MEMORY_LIMIT }: StartOptions): Launcher {
  // A node keeps records from its first id to its last. Where all would crowd its memory, it gets one range of ids.
  const crowded = plan.processCount * processBytesOf(plan) > memoryLimit / 4;
  return {
    threadCount: team.threadCount,
    historySlots: HISTORY_SLOTS,
    placement: crowded ? ({ id }, workers) => Math.floor((id * workers) / plan.processCount) : undefined,
    async launch(settings, spec, hear) {
      team.tellAll({ op: "launch", settings, spec });
      // The crew can take a failure only once it is built.
      await undefined;
      team.listen(hear);
      return {
        send: (thread, command) => team.post(thread, command),
        hold: (held) => team.exchange.hold(held),
        close: (idle) => team.close(idle),
      };
    },
  };
}
