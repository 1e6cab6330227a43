import type { HandlerContext } from "../model/context.ts";
import { TidewarpError } from "../model/errors.ts";
import { checkData, lastSize } from "../model/plain-data.ts";
import type { Kind, Route } from "../model/plan.ts";
import { type FlatShape, flatShapeOf } from "./flat-shape.ts";
import type { StateForm } from "./form.ts";
import type { Store, StoreHost } from "./store.ts";
import type { Column, Table } from "./table.ts";

/** The count of a state that is known to be a small object of primitives. */
const FLAT = 0;

/**
 * What all stores of states as objects share.
 *
 * A state that handlers change in place is checked to be plain data at events that depend on the model alone, so the
 * error is the same on any number of threads: a flat state after every event, any other after a number of events in
 * proportion to its size. That count lies in the process record, where rollback restores it.
 */
export abstract class ObjectStore implements Store {
  /** By index. Undefined while a state has yet to be rebuilt. */
  protected readonly states: unknown[];
  protected readonly form: StateForm;
  protected readonly ctx: HandlerContext;
  protected readonly first: number;
  protected readonly shape: FlatShape;
  private readonly words: Int32Array;
  private readonly stateAt: number;
  private readonly stateShift: number;

  constructor(
    protected readonly host: StoreHost,
    protected readonly kind: Kind,
  ) {
    this.states = new Array(kind.end - kind.first).fill(undefined);
    this.form = host.rehearsal.forms[kind.index];
    this.ctx = host.ctx;
    this.first = kind.first;
    this.shape = flatShapeOf(kind.definition);
    this.words = host.memory().words;
    ({ at: this.stateAt, shift: this.stateShift } = host.stateTable);
  }

  abstract run(route: Route, id: number, slot: number, event: unknown): void;
  abstract undo(id: number, slot: number, threw: boolean): void;

  commit(_id: number, _slot: number): void {}

  adopt(id: number, data: unknown): void {
    const state = (this.states[id - this.first] = this.form.adopt(data));
    this.words[this.countAt(id)] = this.startsFlat(state) ? FLAT : 1;
  }

  state(id: number): unknown {
    return this.states[id - this.first];
  }

  protected committedState(id: number): unknown {
    return this.state(id);
  }

  save(ids: Uint32Array): Record<string, Column> {
    const state = Array.from(ids, (id) => {
      try {
        return this.form.toData(this.committedState(id));
      } catch (error) {
        if (!(error instanceof TidewarpError) || error.process !== undefined) throw error;
        throw new TidewarpError(error.code, `${error.message} (in ${this.ctx.plan.nameOf(id)})`, {
          ...error,
          process: id,
        });
      }
    });
    return { state, checkIn: Int32Array.from(ids, (id) => this.words[this.countAt(id)]) };
  }

  load({ id: ids, columns }: Table): void {
    ids.forEach((id, row) => {
      this.adopt(id, columns.state[row]);
      if (columns.checkIn[row] !== FLAT) this.words[this.countAt(id)] = columns.checkIn[row] as number;
    });
  }

  protected isFlat(id: number): boolean {
    return this.words[this.countAt(id)] === FLAT;
  }

  /** Call after each handler that may have changed `state` in place. */
  protected checkPlain(id: number, state: unknown): void {
    const at = this.countAt(id);
    const count = this.words[at];
    if (count > 1) this.words[at] = count - 1;
    else if (count !== FLAT || !this.shape.isFlat(state)) this.checkWhole(at, state);
  }

  /** A copy to go back to, or undefined if the state is not plain data, which a check will report in its turn. */
  protected tryCopy(state: unknown): unknown {
    try {
      return this.form.copy(state);
    } catch (error) {
      if (error instanceof TidewarpError) return undefined;
      throw error;
    }
  }

  private countAt(id: number): number {
    return this.stateAt + (id << this.stateShift);
  }

  private startsFlat(state: unknown): boolean {
    return state !== null && Object.getPrototypeOf(state) === Object.prototype && this.shape.isFlat(state);
  }

  private checkWhole(at: number, state: unknown): void {
    checkData(state, "state");
    this.words[at] = this.startsFlat(state) ? FLAT : 2 * lastSize.items;
  }
}
