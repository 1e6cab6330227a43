import type { LaneMessage } from "../engine/protocol.ts";
import { remoteRunner, type Runner } from "../replicate/runners.ts";
import type { Team } from "./team.ts";

/** A runner of whole simulations on each thread of a team. */
export function teamRunners(team: Team): Runner[] {
  const listeners: ((message: LaneMessage) => void)[] = [];
  let allIdle = true;
  // A pool ends all its runners in one go.
  const end = async (idle: boolean): Promise<void> => {
    allIdle &&= idle;
    await undefined;
    await team.close(allIdle);
  };
  const runners = Array.from({ length: team.threadCount }, (_, thread) =>
    remoteRunner((hear) => {
      listeners[thread] = hear;
      return { post: (command) => team.post(thread, command), end };
    }),
  );
  team.listen((thread, message) => listeners[thread](message));
  return runners;
}
