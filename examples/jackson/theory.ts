import type { ParamsOf } from "tidewarp";
import type model from "./model.ts";

/** Jackson's theorem: each station is an M/M/1 queue at the rate that the traffic equations give it. */
export function jackson({ outsideRates, serviceRates, routing }: ParamsOf<typeof model>) {
  const sum = (values: number[]) => values.reduce((total, value) => total + value);
  let rates = outsideRates;
  for (let round = 0; round < 1000; round++)
    rates = outsideRates.map((outside, to) => outside + sum(rates.map((rate, from) => rate * routing[from][to])));
  const jobs = sum(rates.map((rate, station) => rate / (serviceRates[station] - rate)));
  return { jobs, time: jobs / sum(outsideRates) };
}
