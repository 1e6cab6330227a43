import { EventAt, Size } from "../../assembly/layout.ts";
import { callerOf } from "../model/caller.ts";
import type { HandlerContext } from "../model/context.ts";
import type { Handler } from "../model/definition.ts";
import { TidewarpError } from "../model/errors.ts";
import { checkData, lastSize } from "../model/plain-data.ts";
import type { Kind, Route } from "../model/plan.ts";
import { type FlatShape, flatShapeOf, isFlat, noShape } from "./flat-shape.ts";
import type { StateForm } from "./form.ts";
import type { EventRunner, Store, StoreHost } from "./store.ts";
import type { Column, Table } from "./table.ts";

/** The counts of a state that is known to be a small object of primitives, and of one that also has the usual shape. */
const FLAT = 0;
export const USUAL = -1;
const MANY_STATES = 4000;
const indices = /* @__PURE__ */ new Int32Array(Size.DeskEvents);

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
  readonly fetch: Store["fetch"];
  /** Keeps the reads of `fetch` from being optimised away. */
  protected fetched = 0;
  protected readonly form: StateForm;
  protected readonly ctx: HandlerContext;
  protected readonly first: number;
  protected shape: FlatShape = noShape;
  protected readonly words: Int32Array;
  protected readonly stateAt: number;
  protected readonly stateShift: number;

  constructor(
    protected readonly host: StoreHost,
    protected readonly kind: Kind,
  ) {
    this.states = new Array(kind.end - kind.first).fill(undefined);
    this.form = host.rehearsal.forms[kind.index];
    if (this.states.length > MANY_STATES) this.fetch = (batchSize) => this.fetchAll(batchSize);
    this.ctx = host.ctx;
    this.first = kind.first;
    this.words = host.memory().words;
    ({ at: this.stateAt, shift: this.stateShift } = host.stateTable);
  }

  /** `call` takes the state and `data`. */
  protected abstract run(route: Route, call: Handler, id: number, slot: number, data: unknown): void;
  abstract undo(id: number, slot: number, threw: boolean): void;

  runnerFor(route: Route): EventRunner {
    const { ctx } = this;
    const call = callerOf(route, ctx);
    return (slot, data) => this.run(route, call, ctx.self, slot, data);
  }

  private fetchAll(batchSize: number): void {
    const { states, first, shape } = this;
    const { words } = this.ctx;
    let found = 0;
    // Two short loops, so that the processor has many more misses under way than in one long one.
    for (let i = 0; i < batchSize; i++) {
      const index = words[(i << Size.BatchWordShift) + EventAt.Target / 4] - first;
      if (index >= 0 && index < states.length && states[index] !== undefined) indices[found++] = index;
    }
    for (let i = found; i-- > 0;) if (shape.touch(states[indices[i]])) found--;
    this.fetched = found;
  }

  commit(_id: number, _slot: number): void {}

  init(id: number): void {
    this.hold(id, this.form.init(this.kind.definition.init, this.ctx));
  }

  private hold(id: number, state: unknown): void {
    const count = (this.words[this.countAt(id)] = this.countFor(state, 1));
    // The copy has its properties in the object itself, and the hidden class that rollback will give it anyway.
    this.states[id - this.first] = count === USUAL ? this.shape.copy(state) : state;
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
    return { state, checkIn: Int32Array.from(ids, (id) => Math.max(this.words[this.countAt(id)], FLAT)) };
  }

  load({ id: ids, columns }: Table): void {
    ids.forEach((id, row) => {
      this.hold(id, this.form.adopt(columns.state[row]));
      const count = (columns.checkIn?.[row] ?? FLAT) as number;
      if (count !== FLAT) this.words[this.countAt(id)] = count;
    });
  }

  protected isFlat(id: number): boolean {
    return this.words[this.countAt(id)] <= FLAT;
  }

  protected isUsual(id: number): boolean {
    return this.words[this.countAt(id)] === USUAL;
  }

  /** Call after each handler that may have changed `state` in place. */
  protected checkPlain(id: number, state: unknown): void {
    const at = this.countAt(id);
    const count = this.words[at];
    if (count > 1) this.words[at] = count - 1;
    else if (count !== USUAL || !this.shape.fits(state)) this.checkWhole(at, count, state);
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

  /** The count that says a state is flat, or else `otherwise`. */
  private countFor(state: unknown, otherwise: number): number {
    if (!isFlat(state)) return otherwise;
    if (this.kind.definition.saving === "immutable") return FLAT;
    if (this.shape === noShape) this.shape = flatShapeOf(this.kind.definition, state);
    return this.shape.fits(state) ? USUAL : FLAT;
  }

  private checkWhole(at: number, count: number, state: unknown): void {
    if (count <= FLAT && (this.words[at] = this.countFor(state, 1)) <= FLAT) return;
    checkData(state, "state");
    this.words[at] = this.countFor(state, 2 * lastSize.items);
  }
}
