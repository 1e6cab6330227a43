import { replicate, simulate, start } from "tidewarp";
import { model } from "./model.js";

/** Runs the model by way of a checkpoint, and gives a digest of its outputs and states, or its error. */
export async function report(options) {
  const outputs = [];
  const shared = { ...options, onOutput: (...row) => void outputs.push(row) };
  try {
    const simulation = await start(model, { ...shared, seed: "everywhere" });
    await simulation.advanceTo(50);
    const from = await simulation.checkpoint();
    await simulation.close();
    const result = await simulate(model, { ...shared, from, until: 100 });
    const text = JSON.stringify([outputs, result.states("asker"), result.states("oracle")]);
    const [digest] = new BigUint64Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
    return { digest: digest.toString(16), workers: result.stats.workers, why: result.whyOneThread };
  } catch ({ name, code, message }) {
    return { name, code, message };
  }
}

/** Whether replications agree with single runs. */
export async function replicatesAlike(options) {
  const seeds = [1, 2, 3];
  const measure = (result) => result.column("oracle", "hash").join();
  const rows = await replicate(model, { ...options, seeds, until: 5, measure });
  const singles = await Promise.all(seeds.map((seed) => simulate(model, { seed, until: 5, workers: 1 })));
  return singles.every((result, index) => measure(result) === rows[index].value);
}
