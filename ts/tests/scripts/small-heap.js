// The default `memoryLimit` is more than this process's heap can hold.
import { simulate } from "tidewarp";
import { hoarding } from "../models/resource-cases.js";

const codes = [];
for (const workers of [1, 2])
  codes.push((await simulate(hoarding, { workers, params: { hoards: "objects" } }).catch((error) => error)).code);
console.log(JSON.stringify(codes));
