import { simulate } from "tidewarp";
import { model } from "./model.ts";

const result = await simulate(model, { until: 10, workers: 2 });
console.log(JSON.stringify({ workers: result.stats.workers, laps: result.states("station").map(({ laps }) => laps) }));
