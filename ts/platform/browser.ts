// What the engine needs from a browser, in an application that a bundler has built.
import { TidewarpError } from "../model/errors.ts";
import { type Answer, BUNDLED, GRACE_MILLISECONDS, type Thread } from "./thread.ts";

export type { Thread };

/** A worker's first message. A browser drops what is sent to a worker that does not listen yet. */
const LISTENING = "tidewarp: listening";

export function availableCores(): number {
  return navigator.hardwareConcurrency;
}

/** Why threads cannot be used here, if they cannot. */
export function whyNoThreads(): string | undefined {
  if (globalThis.crossOriginIsolated) return undefined;
  return (
    "the page is not cross-origin isolated: serve it over HTTPS or from localhost, with the headers " +
    "Cross-Origin-Opener-Policy: same-origin and Cross-Origin-Embedder-Policy: require-corp"
  );
}

/** Why threads cannot import a model from its `url`, if they cannot. */
export function whyNoImports(): string | undefined {
  return BUNDLED;
}

/** A browser does not tell how full its heap is. */
export function heapGuard(): (attachedBytes: number) => void {
  return () => {};
}

/** By a message, since timers are clamped to 4 ms, and to a second in a hidden tab. */
export function yieldToEventLoop(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}

export function startThread(
  spawn: (() => unknown) | undefined,
  onMessage: (message: unknown) => void,
  onFailure: (error: TidewarpError) => void,
): Thread {
  const worker = spawn!() as Worker;
  const fail = (what: string, cause?: unknown): void => onFailure(new TidewarpError("WorkerFailed", what, { cause }));
  let waiting: unknown[] | undefined = [];
  worker.addEventListener("message", ({ data }) => {
    if (waiting === undefined) return onMessage(data);
    if (data !== LISTENING) return;
    try {
      for (const message of waiting) worker.postMessage(message);
      waiting = undefined;
    } catch (cause) {
      fail("A thread could not be given its work", cause);
    }
  });
  worker.addEventListener("messageerror", () => fail("A thread's message could not be read"));
  worker.addEventListener("error", (event) => {
    event.preventDefault();
    if (event.message) fail(`A thread failed: ${event.message}`);
    else fail("A thread's script did not load. Check its URL, and that it has the Cross-Origin-Embedder-Policy header");
  });
  return {
    post: (message) => (waiting === undefined ? worker.postMessage(message) : void waiting.push(message)),
    hold() {},
    async end(idle, hasEffects) {
      if (idle && hasEffects) setTimeout(() => worker.terminate(), GRACE_MILLISECONDS);
      else worker.terminate();
      // A browser does not tell when a busy worker has stopped.
      return idle;
    },
  };
}

/** On a worker: listens to the thread that started it, and returns the way to answer. */
export function connectToParent(onMessage: (message: unknown) => void): Answer {
  if (!("DedicatedWorkerGlobalScope" in globalThis))
    throw new TidewarpError("InvalidArgument", "serve must be called in a worker that the spawn option started");
  addEventListener("message", ({ data }) => onMessage(data));
  addEventListener("messageerror", () => {
    throw new Error("It could not read a message, as happens in a worker that is not cross-origin isolated");
  });
  postMessage(LISTENING);
  return (message, moved) => postMessage(message, { transfer: moved });
}
