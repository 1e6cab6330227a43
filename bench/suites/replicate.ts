// Whole runs side by side, counted in runs. The time includes starting and ending the threads.
import { type AnyModel, replicate, type ReplicateOptions, summarize } from "tidewarp";
import { phold, workloads } from "tidewarp/phold";
import callCentre, { measure } from "../../examples/call-centre/model.ts";
import { defineSuite, type Group, onEachChoiceOfThreads } from "../harness.ts";

type Batch<M> = ReplicateOptions<M, number> & { seeds: number };

function group<M extends AnyModel>(title: string, model: M, options: Batch<M>): Group {
  const contestants = onEachChoiceOfThreads(async (workers, scale) => {
    const began = performance.now();
    const runs = await replicate(model, { ...options, seeds: Math.ceil(options.seeds * scale), workers });
    return { count: runs.length, seconds: (performance.now() - began) / 1000, digest: summarize(runs)[0].mean };
  });
  return { title, contestants };
}

const tight = (seeds: number, until: number): Batch<typeof phold> => ({
  seeds,
  until,
  params: workloads.tight,
  measure: (result) => result.column("cell", "digest")[0],
});

export default defineSuite([
  group("tight, long runs", phold, tight(200, 6000)),
  group("tight, short runs", phold, tight(5000, 60)),
  group("call centre, a day each", callCentre, {
    seeds: 600,
    until: 25 * 3600,
    measure: (result) => measure(result).wait,
  }),
]);
