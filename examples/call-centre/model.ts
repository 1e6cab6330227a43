// A call centre with two lines. Calls on the priority line go first, and callers who wait too long hang up.
// Time is in seconds.
import { type ContextOf, defineModel, type Result } from "tidewarp";
import { Histogram, Resource, type ResourceChange, Tally } from "tidewarp/blocks";

const base = defineModel({
  url: import.meta.url,
  params: {
    agents: 14,
    /** On the ordinary line and on the priority line. */
    callsPerHour: [160, 40],
    meanTalk: 180,
    /** `Infinity`: nobody hangs up. */
    meanPatience: 120,
    warmUp: 3600,
  },
  events: {
    dial: {},
    call: { priority: "u32", talk: "f64", patience: "f64" },
    finish: { ticket: "u32" },
    hangUp: { ticket: "u32" },
    warm: {},
  },
});

type Ctx = ContextOf<typeof base>;
type Call = { talk: number };
type Centre = { agents: Resource<Call>; queued: Tally; waits: Histogram[] };

function awaitCaller(ctx: Ctx): void {
  ctx.send(ctx.self, ctx.random.exponential(1) * (3600 / ctx.params.callsPerHour[ctx.index]), "dial");
}

function answer(centre: Centre, { granted }: ResourceChange<Call>, ctx: Ctx): void {
  for (const { ticket, data, priority, requestedAt } of granted) {
    ctx.disarm(ticket);
    Histogram.add(centre.waits[priority], ctx.now - requestedAt);
    ctx.send(ctx.self, data.talk, "finish", { ticket });
  }
}

const model = base
  .process("line", {
    count: (params) => params.callsPerHour.length,
    init(ctx) {
      awaitCaller(ctx);
      return { calls: 0 };
    },
    on: {
      // A line draws all that is random about a call, so every scenario of one seed meets the same callers.
      dial(line, _event, ctx) {
        line.calls++;
        const talk = ctx.random.exponential(ctx.params.meanTalk);
        const patience = ctx.random.exponential(1) * ctx.params.meanPatience;
        ctx.send(ctx.id("centre", 0), 0, "call", { priority: ctx.index, talk, patience });
        awaitCaller(ctx);
      },
    },
  })
  .process("centre", {
    count: 1,
    init(ctx): Centre {
      ctx.send(ctx.self, ctx.params.warmUp, "warm");
      const waits = ctx.params.callsPerHour.map(() => Histogram.make());
      return { agents: Resource.make(ctx.now, ctx.params.agents), queued: Tally.make(), waits };
    },
    on: {
      call(centre, { priority, talk, patience }, ctx) {
        const change = Resource.request(centre.agents, ctx.now, { talk }, { priority });
        const queued = change.granted.length === 0;
        Tally.add(centre.queued, Number(queued));
        if (queued) ctx.arm(change.ticket, patience, "hangUp", { ticket: change.ticket });
        answer(centre, change, ctx);
      },
      finish(centre, { ticket }, ctx) {
        answer(centre, Resource.release(centre.agents, ctx.now, ticket), ctx);
      },
      hangUp(centre, { ticket }, ctx) {
        answer(centre, Resource.renege(centre.agents, ctx.now, ticket), ctx);
      },
      warm(centre, _event, ctx) {
        Resource.reset(centre.agents, ctx.now);
        Tally.reset(centre.queued);
        for (const waits of centre.waits) Histogram.reset(waits);
      },
    },
  });

export default model;

/** Waits are those of answered calls. */
export function measure(result: Result<typeof model>) {
  const { agents, queued, waits } = result.state("centre", 0);
  const { reneged, wait } = Resource.summary(agents, result.now);
  const calls = Tally.summary(queued);
  return {
    queuedShare: calls.mean,
    abandonedShare: reneged / calls.count,
    wait: wait.mean,
    priorityWait: Histogram.summary(waits.at(-1)!).mean,
    longWait: Histogram.quantile(Histogram.merge(waits), 0.95),
  };
}
