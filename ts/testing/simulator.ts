import { show, TidewarpError } from "../model/errors.ts";
import { type AnyModel, isModel } from "../model/model.ts";
import { type AnyMachine, isMachine } from "../statechart/machine.ts";
import { MachineWorld, type MachineWorldOptions } from "./machine-world.ts";
import { ModelWorld, type ModelWorldOptions } from "./model-world.ts";

/** The world of a model or a machine. */
export type Simulator<Subject> = Subject extends AnyModel
  ? ModelWorld<Subject>
  : Subject extends AnyMachine
    ? MachineWorld<Subject>
    : never;

function make<M extends AnyModel>(model: M, options?: ModelWorldOptions<M>): ModelWorld<M>;
function make<M extends AnyMachine>(machine: M, options?: MachineWorldOptions<M>): MachineWorld<M>;
function make(subject: AnyModel | AnyMachine, options: object = {}): unknown {
  if (isModel(subject)) return ModelWorld.make(subject, options);
  if (isMachine(subject)) return MachineWorld.make(subject, options);
  const message = `Expected an XState 5 machine or a model made by defineModel, not ${show(subject)}`;
  throw new TidewarpError("InvalidModel", message, { value: subject });
}

/**
 * Virtual time for tests. `make` starts an XState 5 machine or a model; each call on the world that it returns gives a
 * new world and leaves the old one usable.
 *
 * @example
 * const world = Simulator.make(machine, { timers: { Deadline: "5 seconds" } });
 * assert.equal(world.advance("5 seconds").snapshot.value, "Expired");
 * assert.equal(world.snapshot.value, "Waiting");
 */
export const Simulator = { make };
