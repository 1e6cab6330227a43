// Depots that pass parcels on and report some of them: a cheap handler, so that what surrounds it shows.
import { defineModel, type Result } from "tidewarp";

const model = defineModel({
  url: import.meta.url,
  params: { depots: 8192, reportEvery: 1 },
  events: { parcel: { weight: "f64" } },
}).process("depot", {
  count: (params) => params.depots,
  fields: { handled: "u32", weight: "f64" },
  init: (ctx) => ctx.send(ctx.self, ctx.random.exponential(1), "parcel", { weight: ctx.random.exponential(2) }),
  on: {
    parcel(depot, parcel, ctx) {
      const { depots, reportEvery } = ctx.params;
      depot.weight += parcel.weight;
      if (++depot.handled % reportEvery === 0)
        ctx.output({ size: parcel.weight > 2 ? "large" : "small", handled: depot.handled, weight: depot.weight });
      const next = ctx.random.next() < 0.25 ? ctx.random.integer(0, depots - 1) : ctx.self;
      ctx.send(next, ctx.random.exponential(1), "parcel", parcel);
    },
  },
});

export default model;

export function measure(result: Result<typeof model>): number {
  return Float64Array.from(result.column("depot", "weight")).reduce((total, weight) => total + weight);
}
