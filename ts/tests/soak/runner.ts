// A process that runs the seeds that its parent sends. The parent can end it if a seed never returns.
import { compileWithFault } from "./planted.ts";
import { simulatedTrial, threadedTrial } from "./trial.ts";

const modules = new Map<string | undefined, WebAssembly.Module>();

process.on("message", async ({ seed, threads, fault }) => {
  if (fault !== undefined && !modules.has(fault)) modules.set(fault, await compileWithFault(fault));
  const marks = {};
  const failure = await (threads ? threadedTrial(seed, marks) : simulatedTrial(seed, marks, modules.get(fault)));
  process.send!({ failure, marks });
});
