import { createHash } from "node:crypto";
import { basename } from "node:path";
import { type Command, Option } from "commander";
import type { Simulation } from "../../engine/simulation.ts";
import type { AnyModel } from "../../model/model.ts";
import { notify, refuse } from "../failure.ts";
import { readText } from "../files.ts";
import { collect } from "../flags.ts";
import { injectSheet } from "./inject.ts";
import type { DecimalMark } from "./numbers.ts";
import { Sheet } from "./sheet.ts";

export interface TraceFlags {
  events?: string[];
  decimal?: DecimalMark;
}

export interface Trace {
  sheet: Sheet;
  digest: string;
}

/** The file name of each trace that a simulation has been given, by its digest. */
export type TraceRecord = Map<string, string>;

export function withTraceFlags(command: Command): Command {
  return command
    .option("--events <file>", "inject the events of a CSV trace; may be repeated", collect)
    .addOption(
      new Option("--decimal <mark>", "the trace's decimal mark, if it is unclear").choices(["point", "comma"]),
    );
}

export function readTraces({ events = [] }: TraceFlags): Promise<Trace[]> {
  return Promise.all(
    events.map(async (path) => {
      const text = await readText(path);
      return { sheet: new Sheet(path, text), digest: createHash("sha256").update(text).digest("base64") };
    }),
  );
}

/** Injects the traces that a resumed simulation does not hold already, and returns the record with them. */
export function injectTraces(
  simulation: Simulation,
  model: AnyModel,
  traces: Trace[],
  { decimal }: TraceFlags,
  earlier: TraceRecord = new Map(),
): TraceRecord {
  const record = new Map(earlier);
  for (const { sheet, digest } of traces) {
    if (earlier.has(digest)) continue;
    const name = basename(sheet.path);
    if ([...earlier.values()].includes(name))
      refuse(
        `${sheet.path} has changed since the checkpoint, which holds its events. Leave it out, and put any new events in a file with another name`,
      );
    if (injectSheet(simulation, model, sheet, decimal) === 0) notify(`${sheet.path} has no events`);
    record.set(digest, name);
  }
  return record;
}
