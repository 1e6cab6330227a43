// What the engine needs from Node. The package's "#platform" import chooses this file or its twin for browsers.
import { availableParallelism } from "node:os";
import { setImmediate, setTimeout } from "node:timers/promises";
import { parentPort, Worker } from "node:worker_threads";
import { messageOf, TidewarpError } from "../model/errors.ts";
import { type Answer, BUNDLED, GRACE_MILLISECONDS, type Thread } from "./thread.ts";

export { heapGuard } from "./heap.ts";
export type { Thread };

export function availableCores(): number {
  return availableParallelism();
}

/** Why threads cannot be used here, if they cannot. */
export function whyNoThreads(): string | undefined {
  return undefined;
}

/** Why threads cannot import a model from its `url`, if they cannot. */
export function whyNoImports(): string | undefined {
  // A CommonJS bundle has no import.meta.url at all.
  return /\/(platform\/node|tidewarp-engine)\.[jt]s\b/.test(import.meta.url) ? undefined : BUNDLED;
}

export function yieldToEventLoop(): Promise<void> {
  return setImmediate();
}

export function startThread(
  spawn: (() => unknown) | undefined,
  onMessage: (message: unknown) => void,
  onFailure: (error: TidewarpError) => void,
): Thread {
  const worker = (spawn?.() as Worker | undefined) ?? startWorker(new URL("./node-thread.js", import.meta.url));
  const exited = new Promise((resolve) => worker.once("exit", resolve));
  worker.on("message", onMessage);
  for (const event of ["error", "messageerror"]) {
    worker.on(event, (cause) =>
      onFailure(new TidewarpError("WorkerFailed", `A thread failed: ${messageOf(cause)}`, { cause })),
    );
  }
  void exited.then((code) =>
    onFailure(new TidewarpError("WorkerFailed", `A thread exited with code ${code}`, { value: code })),
  );
  return {
    post: (message) => worker.postMessage(message),
    hold: (held) => (held ? worker.ref() : worker.unref()),
    async end(idle) {
      worker.ref();
      if (idle) {
        worker.postMessage(null);
        await Promise.race([exited, setTimeout(GRACE_MILLISECONDS, undefined, { ref: false })]);
      }
      await worker.terminate();
      return true;
    },
  };
}

export function startWorker(file: URL, workerData?: unknown): Worker {
  // A module given as text, because a file cannot be the entry under an inherited --input-type.
  const entry = `import ${JSON.stringify(file.href)};`;
  return new Worker(new URL(`data:text/javascript,${encodeURIComponent(entry)}`), { workerData });
}

/** On a worker: listens to the thread that started it, and returns the way to answer. */
export function connectToParent(onMessage: (message: unknown) => void): Answer {
  const port = parentPort;
  if (port === null)
    throw new TidewarpError("InvalidArgument", "serve must be called in a worker that the spawn option started");
  port.on("message", (message) => (message === null ? port.close() : onMessage(message)));
  return (message, moved) => port.postMessage(message, moved);
}
