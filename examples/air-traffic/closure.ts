import { type ParamsOf, start } from "tidewarp";
import model from "./model.ts";

const HOUR = 60;

/**
 * Runs to noon and forks: in one future the airport at `index` closes for four hours. Resolves to the minutes of
 * arrival delay that this adds at each airport, up to `until`.
 */
export async function closureDelays(params: Partial<ParamsOf<typeof model>>, index: number, until = 72 * HOUR) {
  const usual = await start(model, { params, seed: 1 });
  await usual.runUntil(12 * HOUR);
  const closed = await start(model, { from: await usual.checkpoint() });
  closed.inject(closed.id("airport", index), 12 * HOUR, "close", { minutes: 4 * HOUR });

  const before = (await usual.runUntil(until)).column("airport", "minutesLate");
  const after = (await closed.runUntil(until)).column("airport", "minutesLate");
  await Promise.all([usual.close(), closed.close()]);
  return Array.from(after, (minutes, airport) => minutes - before[airport]);
}
