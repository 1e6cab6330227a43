import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { decodeCheckpoint } from "../engine/checkpoint.ts";
import type { StartOptions } from "../engine/options.ts";
import type { Simulation } from "../engine/simulation.ts";
import { firstDifference } from "../model/difference.ts";
import { show } from "../model/errors.ts";
import type { Params } from "../model/params.ts";
import { notify, refuse } from "./failure.ts";
import { isSameFile, replaceFile, requireFile } from "./files.ts";
import type { RowFile, RowMark } from "./rows/row-file.ts";
import type { TraceRecord } from "./trace/traces.ts";

export interface CheckpointFlags {
  checkpoint?: string;
  resume?: string;
}

/** What the command line keeps in a checkpoint, so that it is replaced in one step with the simulation's state. */
export interface RunNote {
  until?: number;
  out?: { name: string; mark: RowMark };
  traces?: TraceRecord;
}

function continuesInPlace({ checkpoint, resume }: CheckpointFlags): boolean {
  return checkpoint !== undefined && resume !== undefined && isSameFile(checkpoint, resume);
}

/** The checkpoint to start from, if any. */
export async function readCheckpoint(flags: CheckpointFlags): Promise<Uint8Array | undefined> {
  const { checkpoint, resume } = flags;
  if (continuesInPlace(flags)) {
    if (existsSync(resume!)) return readFile(resume!);
    notify(`There is no ${resume} yet, so the run starts from the beginning`);
    return undefined;
  }
  if (checkpoint !== undefined && existsSync(checkpoint))
    refuse(`${checkpoint} exists. Go on from it with --resume ${checkpoint}, or delete it to start again`);
  if (resume === undefined) return undefined;
  requireFile(resume);
  return readFile(resume);
}

/** A command that is run again with other settings would otherwise report the old run as if it were a new one. */
export function refuseForkInPlace(
  from: Uint8Array | undefined,
  flags: CheckpointFlags & Pick<StartOptions, "seed">,
  params: Params,
): void {
  const { seed, resume } = flags;
  if (from === undefined || !continuesInPlace(flags) || (seed === undefined && Object.keys(params).length === 0))
    return;
  const { position } = decodeCheckpoint(from);
  const difference = [
    firstDifference(String(position.seed), String(seed ?? position.seed), "the seed"),
    ...Object.keys(params).map((name) => firstDifference(position.params[name], params[name], name)),
  ].find(Boolean);
  if (difference === undefined) return;
  const { path, left, right } = difference;
  refuse(
    `In ${resume}, ${path} is ${show(left)}, not ${show(right)}. Delete it to start again, or give --checkpoint another file to fork`,
  );
}

export function refuseEarlierEnd(until: number | undefined, checkpointTime: number): void {
  if (until !== undefined && until < checkpointTime)
    refuse(`--until ${until} is before the checkpoint's time, ${checkpointTime}`);
}

export function noteOf(simulation: Simulation): RunNote {
  return (simulation.note as { commandLine?: RunNote } | undefined)?.commandLine ?? {};
}

/** Takes the file of rows back to where it stood at the checkpoint that the simulation started from. */
export async function resumeRows(
  simulation: Simulation,
  rows: RowFile | undefined,
  flags: CheckpointFlags,
): Promise<void> {
  const { out } = noteOf(simulation);
  if (rows === undefined) {
    if (out !== undefined && continuesInPlace(flags))
      refuse(`The run in ${flags.resume} writes its rows to ${out.name}. Give --out again, or the rest would be lost`);
  } else if (out !== undefined && existsSync(rows.path)) await rows.resume(out.mark);
  else if (out?.name === basename(rows.path))
    refuse(`There is no ${rows.path} with the rows so far. Restore it, or name a new file for the rows from here on`);
  else if (simulation.now > 0) notify(`${rows.path} will hold only the rows from time ${simulation.now} on`);
}

/** The rows reach the disk first, so that no checkpoint counts a row that a crash could lose. */
export async function saveCheckpoint(
  path: string,
  simulation: Simulation,
  rows: RowFile | undefined,
  note: RunNote,
): Promise<void> {
  const out = rows && { name: basename(rows.path), mark: await rows.mark() };
  await replaceFile(path, await simulation.checkpoint({ commandLine: { ...note, out } }));
}
