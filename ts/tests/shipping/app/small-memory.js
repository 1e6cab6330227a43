// Stands in for a phone that refuses to reserve much memory.
import { simulate } from "tidewarp";
import { phold } from "tidewarp/phold";
import { report } from "./report.js";

let refused = false;
WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct(Memory, [limits]) {
    if (limits.maximum * 65536 <= 256e6) return new Memory(limits);
    refused = true;
    throw new RangeError("could not allocate memory");
  },
});

const counts = (await simulate(phold, { until: 5, workers: 1 })).column("cell", "count");
const before = counts.join();
const digests = [(await report({ workers: 1 })).digest, (await report({ workers: 2 })).digest];
const crowded = { until: 0, workers: 1, params: { processes: 4096, events: 4096 } };
const tooLarge = await simulate(phold, crowded).catch(({ code }) => code);
console.log(JSON.stringify({ refused, digests, tooLarge, kept: counts.some(Boolean) && counts.join() === before }));
