import { replicatesAlike, report } from "./report.js";

const spawn = () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" });

Object.assign(globalThis, { replicatesAlike, report, spawn });
