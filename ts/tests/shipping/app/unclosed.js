import { start } from "tidewarp";
import { model } from "./model.js";

const simulation = await start(model, { workers: 2 });
const { stats } = await simulation.runUntil(5);
console.log(JSON.stringify({ workers: stats.workers }));
