// One-thread nodes through a NATS server on loopback, and the costs behind the estimate in docs/cluster.md.
import type { Stats } from "tidewarp";
import { simulate, start } from "tidewarp/cluster";
import { phold, type PholdParams, workloads } from "tidewarp/phold";
import { onLoopback, type ProcessorTime } from "../cluster/loopback.ts";
import { digestOf } from "../digest.ts";
import { type Contestant, defineSuite, measure, type Measurement } from "../harness.ts";

function speed(params: PholdParams, until: number): Record<string, Contestant> {
  const onNodes =
    (nodes: number): Contestant =>
    (scale) =>
      onLoopback(nodes, async ({ nats }) => {
        const result = await simulate(phold, { nats, nodes, params, until: until * scale });
        const { committed, processed, seconds, gvtRounds } = result.stats;
        const note = `efficiency ${((100 * committed) / processed).toFixed(1)}%, ${gvtRounds} rounds`;
        return { count: committed, seconds, digest: digestOf(result), note };
      });
  return {
    "1 node": onNodes(1),
    "2 nodes": onNodes(2),
    "2 threads, no cluster": (scale) => measure(phold, { params, until: until * scale, workers: 2 }, digestOf),
  };
}

/** What the second half of a run did, and the processor time that it took. */
type Spent = Pick<Stats, "committed" | "gvtRounds" | "seconds"> & ProcessorTime;

function cost(
  { until, nodes = 2, ...options }: { params: PholdParams; until: number; nodes?: number; window?: number },
  read: (spent: Spent) => Measurement,
): Contestant {
  return (scale) =>
    onLoopback(nodes, async ({ nats, processorTime }) => {
      await using simulation = await start(phold, { nats, nodes, ...options });
      const reach = async (time: number): Promise<Spent> => ({
        ...(await simulation.advanceTo(time)).stats,
        ...processorTime(),
      });
      const [before, after] = [await reach((until * scale) / 2), await reach(until * scale)];
      for (const name of ["committed", "gvtRounds", "seconds", "nodeSeconds", "serverSeconds"] as const)
        after[name] -= before[name];
      return read(after);
    });
}

const microseconds = (seconds: number, count: number): string =>
  `${Number(((1e6 * seconds) / count).toPrecision(3))} µs`;

/** With no optimism the nodes do little but rounds, and each sends one batch a round. */
const rounds = { params: workloads.tight, until: 120, window: 0 };

function perEvent({ committed, nodeSeconds, serverSeconds }: Spent): Measurement {
  const note = `an event: ${microseconds(nodeSeconds, committed)} of the nodes, ${microseconds(serverSeconds, committed)} of the server`;
  return { count: committed, seconds: nodeSeconds + serverSeconds || Number.MIN_VALUE, note };
}

export default defineSuite([
  { title: "grain", contestants: speed(workloads.grain, 300) },
  { title: "large", contestants: speed(workloads.large, 80) },
  {
    title: "cost of an event of grain, in processor time",
    contestants: {
      "1 node": cost({ params: workloads.grain, until: 200, nodes: 1 }, perEvent),
      "2 nodes": cost({ params: workloads.grain, until: 200 }, perEvent),
    },
  },
  {
    title: "cost of an event of large, in processor time",
    contestants: {
      "none crosses": cost({ params: { ...workloads.large, remote: 0 }, until: 80 }, perEvent),
      "half cross": cost({ params: { ...workloads.large, remote: 1 }, until: 80 }, perEvent),
    },
  },
  {
    title: "cost of a GVT round and a batch",
    contestants: {
      rounds: cost(rounds, ({ gvtRounds, seconds, nodeSeconds, serverSeconds }) => {
        const [onNodes, onServer] = [nodeSeconds, serverSeconds].map((spent) => microseconds(spent, 2 * gvtRounds));
        const note = `a round: ${microseconds(seconds, gvtRounds)}; a batch: ${onNodes} of the nodes, ${onServer} of the server`;
        return { count: gvtRounds, seconds, note };
      }),
    },
  },
]);
