import { Worker } from "node:worker_threads";
import { report } from "./report.js";

const [options, worker] = process.argv.slice(2);
const spawn = worker && (() => new Worker(worker));
report({ ...JSON.parse(options), spawn }).then((outcome) => console.log(JSON.stringify(outcome)));
