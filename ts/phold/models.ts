import { type ContextOf, defineModel } from "../index.ts";
import { churn, workloads } from "./workloads.ts";

/** The four words of an sfc32 generator, and what the process has seen. */
export interface PholdState {
  a: number;
  b: number;
  c: number;
  d: number;
  count: number;
  digest: number;
}

const base = defineModel({ url: import.meta.url, params: workloads.classic, events: { hop: { token: "i32" } } });

function random(state: PholdState): number {
  const { a, b, c, d } = state;
  const word = (a + b + d) | 0;
  state.a = b ^ (b >>> 9);
  state.b = (c + (c << 3)) | 0;
  state.c = (((c << 21) | (c >>> 11)) + word) | 0;
  state.d = (d + 1) | 0;
  return (word >>> 0) / 4294967296;
}

function delay(state: PholdState, { lookahead, wholeDelays }: ContextOf<typeof base>["params"]): number {
  const exact = lookahead - (1 - lookahead) * Math.log(1 - random(state));
  return wholeDelays ? Math.ceil(exact) : exact;
}

function init(ctx: ContextOf<typeof base>, state: PholdState): PholdState {
  const { self, params } = ctx;
  state.a = self;
  state.b = 0x9e3779b9 | 0;
  state.d = 1;
  for (let i = 0; i < 12; i++) random(state);
  for (let i = 0; i < params.events; i++)
    ctx.send(self, delay(state, params), "hop", { token: self * params.events + i });
  return state;
}

function hop(state: PholdState, event: { token: number }, ctx: ContextOf<typeof base>): void {
  const { params } = ctx;
  state.count++;
  state.digest = churn(Math.imul(state.digest, 31) + event.token, params.grain);
  const to = random(state) < params.remote ? Math.floor(random(state) * params.processes) : ctx.self;
  ctx.send(to, delay(state, params), "hop", event);
}

/**
 * PHOLD with its state in `fields`.
 *
 * @example
 * const result = await simulate(phold, { until: 100, params: workloads.dense });
 * pholdTotals(result.column("cell", "count"), result.column("cell", "digest"));
 */
export const phold = base.process("cell", {
  count: (params) => params.processes,
  fields: { a: "i32", b: "i32", c: "i32", d: "i32", count: "u32", digest: "i32" },
  init,
  on: { hop },
});

/** The same model with its state in ordinary objects. */
export const pholdObjects = base.process("cell", {
  count: (params) => params.processes,
  // In the order of `fields` above, V8 would give the states that declaration's hidden class, which holds strings.
  init: (ctx) => init(ctx, { count: 0, digest: 0, a: 0, b: 0, c: 0, d: 0 }),
  on: { hop },
});
