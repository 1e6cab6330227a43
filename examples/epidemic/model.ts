// An epidemic (susceptible, infectious, recovered) on a graph of contacts, with a process for each person.
// Time is in days.
import { defineModel, type Result } from "tidewarp";
import { randomGraph } from "./graph.ts";

const model = defineModel({
  url: import.meta.url,
  params: {
    /** Threads share its typed arrays. */
    graph: randomGraph(1000, 8),
    meanDaysInfectious: 5,
    /** How long, on average, an infectious person takes to expose one particular contact. */
    meanDaysToExpose: 15,
    firstCases: 20,
  },
  events: { expose: {} },
}).process("person", {
  count: (params) => params.graph.offsets.length - 1,
  fields: { infectedAt: "f64", recoveredAt: "f64" },
  init(ctx) {
    if (ctx.index < ctx.params.firstCases) ctx.send(ctx.self, 0, "expose");
    return { infectedAt: Infinity, recoveredAt: Infinity };
  },
  on: {
    expose(person, _event, ctx) {
      if (person.infectedAt < Infinity) return;
      const { graph, meanDaysInfectious, meanDaysToExpose } = ctx.params;
      const days = ctx.random.exponential(meanDaysInfectious);
      person.infectedAt = ctx.now;
      person.recoveredAt = ctx.now + days;
      for (let at = graph.offsets[ctx.index]; at < graph.offsets[ctx.index + 1]; at++) {
        const delay = ctx.random.exponential(meanDaysToExpose);
        if (delay < days) ctx.send(ctx.id("person", graph.contacts[at]), delay, "expose");
      }
    },
  },
});

export default model;

/** The share of people who were ever infected. */
export function measure(result: Result<typeof model>) {
  const infectedAt = result.column("person", "infectedAt");
  return { finalSize: infectedAt.filter(Number.isFinite).length / infectedAt.length };
}
