import { defineModel, value } from "tidewarp";

/** Tills that pass customers around. Rows gain a field at `lateFrom`, and a trace can send orders. */
export default defineModel({
  url: import.meta.url,
  params: { tills: 8, mean: 1, label: "sale", lateFrom: Infinity, stopAt: Infinity, weights: new Uint8Array([1]) },
  events: { customer: {}, order: { amount: "f64", rush: "bool", note: value() }, audit: {} },
})
  .process("till", {
    count: (params) => params.tills,
    init(ctx) {
      ctx.send(ctx.self, ctx.random.exponential(ctx.params.mean), "customer");
      return { served: 0, takings: 0 };
    },
    on: {
      customer(state, _event, ctx) {
        const { tills, mean, label, lateFrom, stopAt, weights } = ctx.params;
        state.served += weights[0];
        ctx.output({ label, served: state.served, ...(ctx.now >= lateFrom && { late: true }) });
        ctx.send(ctx.random.integer(0, tills - 1), ctx.random.exponential(mean), "customer");
        if (ctx.now >= stopAt) ctx.stop();
      },
      order(state, event, ctx) {
        state.takings += event.amount;
        ctx.output(event);
      },
    },
  })
  .process("office", { count: 1, init: () => ({ audits: 0 }), on: { audit: (state) => void state.audits++ } });

export function measure(result) {
  const total = (field) => result.column("till", field).reduce((sum, figure) => sum + figure);
  return { served: total("served"), takings: total("takings") };
}
