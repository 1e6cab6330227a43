import { refuse } from "../model/arguments.ts";
import { show, TidewarpError } from "../model/errors.ts";
import type { ActionArguments, MachineLogic } from "./machine.ts";

/**
 * A delay that lasts as long as the one called `definition`. Each occurrence has its own name in timer paths, and the
 * duration is bound once. It works in an ordinary XState actor too.
 *
 * @example
 * const machine = setup({
 *   delays: { LeftDeadline: occurrenceOf("Deadline"), RightDeadline: occurrenceOf("Deadline") },
 * }).createMachine(config);
 * Simulator.make(machine, { timers: { Deadline: "5 seconds" } }).fireTimer("RightDeadline");
 */
export function occurrenceOf(definition: string): (args: object, params?: unknown) => number {
  if (typeof definition !== "string") refuse("occurrenceOf", "the definition", "the name of a delay", definition);
  const delay = (args: object, params?: unknown): number => {
    const machine = (args as ActionArguments).self.logic as MachineLogic;
    const bound = machine.implementations.delays[definition];
    if (bound === undefined) throw unboundDelay(machine.id, definition);
    return typeof bound === "function" ? bound(args, params) : (bound as number);
  };
  return Object.assign(delay, { definition });
}

/** The name of the delay that this one is an occurrence of, if it is one. */
export function definitionOf(delay: unknown): string | undefined {
  return (delay as { definition?: string } | undefined)?.definition;
}

export function unboundDelay(chart: string, name: string): TidewarpError {
  const cure = `Bind it with timers: { ${show(name)}: "5 seconds" }, or in the machine's delays`;
  const message = `The delay ${show(name)} of chart ${show(chart)} has no duration. ${cure}`;
  return new TidewarpError("InvalidOption", message, { chart, value: name });
}
