import { availableCores, startThread, type Thread, whyNoImports } from "#platform";
import { kernelModule } from "../kernel/kernel.ts";
import { closeMemory, openMemory } from "../kernel/memory.ts";
import { type AnyModel, outlineOf } from "../model/model.ts";
import { Lane } from "./lane.ts";
import type { LaneMessage, Launcher } from "./protocol.ts";
import { type FindModel, unpackMessage, workerFailed } from "./wire.ts";

/** Looks at the links before a blocked thread sleeps. With more threads than cores, spinning only delays the others. */
const SPINS = 40_000;

/** One lane on the calling thread. */
export function callingThread(model: AnyModel): Launcher {
  return {
    threadCount: 1,
    async launch(settings, spec, hear) {
      const module = await kernelModule();
      const memory = openMemory(spec);
      const lane = new Lane(
        () => model,
        (message) => hear(0, message),
      );
      lane.receive({ op: "open", thread: 0, settings, module, memory, spins: 0 });
      return {
        send: (_thread, command) => lane.receive(command),
        hold() {},
        async close() {
          lane.close();
          // A commit callback may have closed the run, whose slice then has yet to end.
          await undefined;
          closeMemory(memory);
        },
      };
    },
  };
}

/** Why a worker could not find `model`, if it could not. */
export function whyUnfindable(model: AnyModel, spawn: (() => unknown) | undefined): string | undefined {
  if (spawn !== undefined) return undefined;
  return whyNoImports() ?? (model.url === undefined ? "the model has no url for threads to import" : undefined);
}

/** Starts a worker that finds `model` and serves a lane. */
export function startLaneThread(
  model: AnyModel,
  spawn: (() => unknown) | undefined,
  hear: (message: LaneMessage) => void,
): Thread {
  const thread = startThread(
    spawn,
    (message) => hear(unpackMessage(message)),
    (error) => hear({ kind: "failure", error }),
  );
  thread.post({ op: "find", url: model.url, ordinal: model.ordinal, outline: outlineOf(model) } satisfies FindModel);
  return thread;
}

/**
 * A lane on each of several workers, over one shared memory. Up to `atOnce` of them start together, and one more as
 * each of those is ready.
 */
export function workerThreads(
  model: AnyModel,
  threadCount: number,
  spawn: (() => unknown) | undefined,
  atOnce = threadCount,
): Launcher {
  return {
    threadCount,
    async launch(settings, spec, hear) {
      const module = await kernelModule();
      const memory = openMemory(spec);
      const spins = threadCount > availableCores() ? 0 : Math.ceil(SPINS / (threadCount - 1 || 1));
      const threads: Thread[] = [];
      let closed = false;
      const startAnother = (): void => {
        const thread = threads.length;
        if (closed || thread === threadCount) return;
        try {
          threads.push(
            startLaneThread(model, spawn, (message) => {
              hear(thread, message);
              if (message.kind === "reply") startAnother();
            }),
          );
          threads[thread].post({ op: "open", thread, settings, module, memory, spins });
        } catch (error) {
          closed = true;
          hear(thread, { kind: "failure", error: workerFailed("A thread could not start", error) });
        }
      };
      for (let i = 0; i < atOnce; i++) startAnother();
      return {
        send: (thread, command) => threads[thread].post(command),
        hold: (held) => threads.forEach((thread) => thread.hold(held)),
        async close(idle) {
          closed = true;
          const hasEffects = model.kinds.some((kind) => kind.commit !== undefined);
          const ended = await Promise.all(threads.map((thread) => thread.end(idle, hasEffects)));
          if (ended.every(Boolean)) closeMemory(memory);
        },
      };
    },
  };
}
