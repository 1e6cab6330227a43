// Compiled by types.test.ts and never run. Each `@ts-expect-error` marks a line that must not compile.
import { type AnyModel, type ContextOf, defineModel, simulate, start, value } from "tidewarp";

function expectType<T>(_value: T): void {}

const base = defineModel({
  params: { size: 4, name: "net" },
  events: { land: { plane: "u32", late: "f64", full: "bool" }, notice: { body: value<{ text: string }>() }, tick: {} },
  output: value<{ delay: number }>(),
});

function retry(ctx: ContextOf<typeof base>): void {
  ctx.send(ctx.self, ctx.params.size, "tick");
  // @ts-expect-error -- no such event
  ctx.send(ctx.self, 1, "tock");
}

const model = base
  .process("airport", {
    count: (params) => params.size,
    init(ctx) {
      ctx.send(ctx.id("tower", 0), 1, "notice", { body: { text: "open" } });
      return { landed: 0, last: "" };
    },
    on: {
      land(state, event, ctx) {
        state.landed += event.plane;
        expectType<boolean>(event.full);
        ctx.send(ctx.self, 1, "land", event);
        ctx.arm("next", 1, "tick");
        ctx.output({ delay: event.late });
        retry(ctx);
        // @ts-expect-error -- no such field of the state
        state.departed = 1;
        // @ts-expect-error -- no such field of the event
        expectType(event.pilot);
        // @ts-expect-error -- a field is missing
        ctx.send(ctx.self, 1, "land", { plane: 1, late: 0 });
        // @ts-expect-error -- the payload is missing
        ctx.sendAt(ctx.self, 1, "land");
        // @ts-expect-error -- a field of the wrong type
        ctx.send(ctx.self, 1, "notice", { body: { text: 5 } });
        // @ts-expect-error -- this event has no fields
        ctx.send(ctx.self, 1, "tick", { plane: 1 });
        // @ts-expect-error -- parameters are read-only
        ctx.params.size = 1;
        // @ts-expect-error -- not the declared row
        ctx.output({ late: 1 });
      },
    },
    commit: {
      land(state, _event, ctx) {
        state.last = ctx.params.name;
        // @ts-expect-error -- commit cannot send
        ctx.send(0, 1, "tick");
      },
    },
  })
  .process("tower", {
    count: 1,
    fields: { heard: "u32", open: "bool", table: ["f64", (params) => params.size] },
    init: () => ({ open: true }),
    on: {
      notice(state) {
        state.table.set(0, state.table.get(1) + state.heard++);
        // @ts-expect-error -- a number is no boolean
        state.open = 1;
        // @ts-expect-error -- arrays have get and set
        state.table[0] = 1;
      },
    },
  })
  .process("ledger", {
    count: 1,
    saving: "immutable",
    state: value<{ entries: number[] }>(),
    init: () => ({ entries: [] }),
    on: {
      land: (state, event) => ({ entries: [...state.entries, event.late] }),
      // @ts-expect-error -- it must return the next state
      tick: () => {},
    },
  });

// @ts-expect-error -- no such event
base.process("deaf", { count: 1, on: { tock() {} } });
// @ts-expect-error -- no such field type
defineModel({ events: { tick: { size: "u8" } } });

const result = await simulate(model, { params: { size: 8 }, onOutput: (row) => expectType<number>(row.delay) });
expectType<number>(result.states("airport")[0].landed);
expectType<Float64Array>(result.state("tower", 0).table);
expectType<number[]>(result.state("ledger", 0).entries);
// @ts-expect-error -- no such kind
result.states("harbour");
// @ts-expect-error -- no such field
result.column("airport", "departed");
// @ts-expect-error -- no such parameter
await simulate(model, { params: { sise: 8 } });

const simulation = await start(model);
simulation.broadcast("airport", 1, "tick");
// @ts-expect-error -- the payload is missing
simulation.inject(0, 1, "land");

const untyped: AnyModel = model;
expectType<unknown[]>((await simulate(untyped)).states("airport"));
