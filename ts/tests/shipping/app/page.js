import { report } from "./report.js";

const spawn = () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" });

globalThis.report = report;
globalThis.reportSpawned = (options) => report({ ...options, spawn });
