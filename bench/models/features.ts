// Classic PHOLD on `ctx.random`, and the same with one feature used on every event. All visit the same processes at the
// same times, so they share a digest.
import { type ContextOf, defineModel, value } from "tidewarp";

const PROCESSES = 8192;

const numeric = defineModel({ url: import.meta.url, events: { hop: { token: "i32" }, timeout: {} } });
type Ctx = ContextOf<typeof numeric>;
type State = { digest: number };

const cell = { count: PROCESSES, fields: { digest: "i32" } } as const;

function visit(state: State, token: number, ctx: Pick<Ctx, "random" | "self">): number {
  state.digest = (Math.imul(state.digest, 31) + token) | 0;
  return ctx.random.next() < 0.25 ? ctx.random.integer(0, PROCESSES - 1) : ctx.self;
}

function init(ctx: Ctx): void {
  ctx.send(ctx.self, ctx.random.exponential(1), "hop", { token: ctx.self });
}

function hop(state: State, event: { token: number }, ctx: Ctx): void {
  ctx.send(visit(state, event.token, ctx), ctx.random.exponential(1), "hop", event);
}

export const bare = numeric.process("cell", { ...cell, init, on: { hop } });

export const outputs = numeric.process("cell", {
  ...cell,
  init,
  on: {
    hop(state, event, ctx) {
      hop(state, event, ctx);
      ctx.output({ token: event.token, digest: state.digest });
    },
  },
});

export const tokensCommitted = { sum: 0 };
const commit = { hop: (_state: State, event: { token: number }) => void (tokensCommitted.sum += event.token) };

export const commits = numeric.process("cell", { ...cell, init, on: { hop }, commit });

export const objectCommits = numeric.process("cell", {
  count: PROCESSES,
  init: (ctx) => (init(ctx), { digest: 0 }),
  on: { hop },
  commit,
});

/** Every event puts a timeout off again, so that nearly none fires. */
export const timers = numeric.process("cell", {
  ...cell,
  init,
  on: {
    hop(state, event, ctx) {
      hop(state, event, ctx);
      ctx.arm("idle", 50, "timeout");
    },
    timeout() {},
  },
});

export const payloads = defineModel({
  url: import.meta.url,
  events: { hop: { parcel: value<{ token: number; label: string; route: number[] }>() } },
}).process("cell", {
  ...cell,
  init(ctx) {
    const parcel = { token: ctx.self, label: `parcel ${ctx.self}`, route: [1, 2, 3] };
    ctx.send(ctx.self, ctx.random.exponential(1), "hop", { parcel });
  },
  on: {
    hop(state, event, ctx) {
      ctx.send(visit(state, event.parcel.token, ctx), ctx.random.exponential(1), "hop", event);
    },
  },
});
