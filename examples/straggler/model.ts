import { defineModel } from "tidewarp";

/** A counter that adds 1 at times 10, 20, 30 and 40, and at 20 reports its total to an auditor. */
export const model = defineModel({
  url: import.meta.url,
  events: { add: { amount: "i32" }, report: { total: "i32" } },
})
  .process("counter", {
    count: 1,
    init(ctx) {
      for (const time of [10, 20, 30, 40]) ctx.sendAt(ctx.self, time, "add", { amount: 1 });
      return { total: 0 };
    },
    on: {
      add(state, event, ctx) {
        state.total += event.amount;
        if (ctx.now === 20) ctx.send(ctx.id("auditor", 0), 5, "report", { total: state.total });
      },
    },
    undo: {
      add(state, event) {
        state.total -= event.amount;
      },
    },
  })
  .process("auditor", {
    count: 1,
    init: () => ({ reports: [] as number[] }),
    on: {
      report(state, event) {
        state.reports.push(event.total);
      },
    },
  });
