import { connectToParent } from "#platform";
import { TidewarpError } from "../model/errors.ts";
import { type AnyModel, isModel, outlineOf, requireModel } from "../model/model.ts";
import { realm } from "../model/realm.ts";
import { type JobCommand, JobQueue } from "./job.ts";
import { Lane } from "./lane.ts";
import type { Command, LaneMessage } from "./protocol.ts";
import { type FindModel, movableBuffers, packMessage, workerFailed } from "./wire.ts";

/**
 * Makes this worker run its share of `model`, for the `spawn` option. Bundlers need this, since they hide the URL of
 * the model's module.
 *
 * @example
 * // worker.ts
 * serve(model);
 * // main.ts
 * await simulate(model, { spawn: () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }) });
 */
export function serve(model: AnyModel): void {
  requireModel(model);
  serveFound(async () => model);
}

/** Makes this worker run its share of whichever model it is told to import. */
export function serveImported(importModule: (url: string) => Promise<object>): void {
  serveFound(async ({ url, ordinal }) => {
    let exported: unknown[];
    realm().importing = url;
    try {
      exported = Object.values(await importModule(url!));
    } catch (cause) {
      throw workerFailed(`A thread could not import ${url}`, cause);
    } finally {
      realm().importing = undefined;
    }
    // Evaluating the module makes its models in the same order on every thread, which identifies the caller's.
    const model = exported
      .filter(isModel)
      .find((candidate) => candidate.ordinal === ordinal && sameFile(candidate.url, url!));
    if (model !== undefined) return model;
    throw new TidewarpError(
      "InvalidModel",
      `To run on threads the model must be exported by the module at its url, ${url}`,
    );
  });
}

/** A loader may add a query to the URL of a module. */
function sameFile(a: string | undefined, b: string): boolean {
  return a?.split("?")[0] === b.split("?")[0];
}

function serveFound(find: (wanted: FindModel) => Promise<AnyModel>): void {
  let wanted: FindModel;
  let found: Promise<AnyModel> | undefined;
  const check = (model: AnyModel): AnyModel => {
    if (outlineOf(model) === wanted.outline) return model;
    throw new TidewarpError("InvalidModel", "A thread has another model than its caller: their events or kinds differ");
  };
  const model = (): Promise<AnyModel> => (found ??= find(wanted).then(check));
  const answer = (message: LaneMessage): void => post(packMessage(message), movableBuffers(message));
  const lane = new Lane(model, answer);
  const jobs = new JobQueue(model);
  const post = connectToParent((message) => {
    const command = message as Command | FindModel | JobCommand;
    if (command.op === "find") wanted = command;
    else if (command.op === "job") jobs.answer(command, answer);
    else lane.receive(command);
  });
}
