// An open Jackson network: stations with one server each. Jobs come from outside, and after each service move to
// another station or leave.
import { type ContextOf, defineModel, type Result } from "tidewarp";
import { Level, Tally } from "tidewarp/blocks";

const base = defineModel({
  url: import.meta.url,
  params: {
    outsideRates: [8, 0, 6, 0],
    serviceRates: [14, 9, 17, 7],
    /** Each station's chances of sending a job on to each station. The rest leave. */
    routing: [
      [0, 0.2, 0.56, 0.24],
      [1, 0, 0, 0],
      [0, 0, 0, 0],
      [0, 0, 0, 0],
    ],
    warmUp: 50,
  },
  events: { enter: {}, arrive: { entered: "f64" }, finish: { entered: "f64" }, warm: {} },
});

function awaitOutsider(ctx: ContextOf<typeof base>): void {
  const rate = ctx.params.outsideRates[ctx.index];
  if (rate > 0) ctx.send(ctx.self, ctx.random.exponential(1 / rate), "enter");
}

const model = base.process("station", {
  count: (params) => params.serviceRates.length,
  init(ctx) {
    awaitOutsider(ctx);
    ctx.send(ctx.self, ctx.params.warmUp, "warm");
    return { freeAt: 0, jobs: Level.make(ctx.now), stays: Tally.make() };
  },
  on: {
    enter(_station, _event, ctx) {
      ctx.send(ctx.self, 0, "arrive", { entered: ctx.now });
      awaitOutsider(ctx);
    },
    // First come, first served: a job knows on arrival when it will finish, so no queue is kept.
    arrive(station, job, ctx) {
      const service = ctx.random.exponential(1 / ctx.params.serviceRates[ctx.index]);
      station.freeAt = Math.max(station.freeAt, ctx.now) + service;
      Level.add(station.jobs, ctx.now, 1);
      ctx.sendAt(ctx.self, station.freeAt, "finish", job);
    },
    finish(station, job, ctx) {
      Level.add(station.jobs, ctx.now, -1);
      let draw = ctx.random.next();
      const next = ctx.params.routing[ctx.index].findIndex((chance) => (draw -= chance) < 0);
      if (next >= 0) ctx.send(ctx.id("station", next), 0, "arrive", job);
      else Tally.add(station.stays, ctx.now - job.entered);
    },
    warm(station, _event, ctx) {
      Level.reset(station.jobs, ctx.now);
      Tally.reset(station.stays);
    },
  },
});

export default model;

/** The mean number of jobs in the network, and a job's mean time there. */
export function measure(result: Result<typeof model>) {
  const stations = result.states("station");
  const levels = stations.map((station) => station.jobs);
  return {
    jobs: Level.merge(levels, result.now).total,
    time: Tally.summary(Tally.merge(stations.map((station) => station.stays))).mean,
  };
}
