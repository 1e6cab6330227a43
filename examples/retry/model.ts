// A fleet of clients that all start at once, as after an outage, against one server with a bounded queue.
import { defineModel, type Result } from "tidewarp";
import { withChart } from "tidewarp/statechart";
import { backOff, retry } from "./machine.ts";

const base = defineModel({
  url: import.meta.url,
  // Times are in milliseconds. With `jitter`, each wait is drawn from 0 to twice its nominal length.
  params: { clients: 2000, attempts: 6, firstWait: 500, jitter: false, latency: 20, service: 2, queue: 100 },
  events: { start: {}, request: { attempt: "u32" }, answer: {}, busy: { attempt: "u32" } },
});

const model = withChart(base, "client", retry, {
  count: (params) => params.clients,
  input: ({ params: { attempts, firstWait } }) => ({ attempts, firstWait }),
  timers: { BackOff: ({ context }, ctx) => backOff(context) * (ctx.params.jitter ? 2 * ctx.random.next() : 1) },
  actions: {
    request: ({ context: { attempt } }, ctx) =>
      ctx.send(ctx.id("server", 0), ctx.params.latency, "request", { attempt }),
  },
}).process("server", {
  count: 1,
  init(ctx) {
    for (let client = 0; client < ctx.params.clients; client++) ctx.send(ctx.id("client", client), 0, "start");
    return { freeAt: 0, requests: 0 };
  },
  on: {
    request(state, event, ctx) {
      const { latency, service, queue } = ctx.params;
      state.requests++;
      if (state.freeAt - ctx.now >= queue * service) return ctx.send(ctx.sender, latency, "busy", event);
      state.freeAt = Math.max(state.freeAt, ctx.now) + service;
      ctx.sendAt(ctx.sender, state.freeAt + latency, "answer");
    },
  },
});
export default model;

export function measure(result: Result<typeof model>) {
  const clients = result.states("client");
  const answered = clients.filter(({ value }) => value === "Answered").length;
  return { answered, gaveUp: clients.length - answered, requests: result.state("server", 0).requests };
}
