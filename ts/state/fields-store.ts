import type { HandlerContext } from "../model/context.ts";
import type { TypedArray } from "../model/plain-data.ts";
import type { Kind, Route } from "../model/plan.ts";
import { FieldRecord } from "./field-access.ts";
import type { FieldsForm } from "./fields-form.ts";
import { Records } from "./records.ts";
import { type EventRunner, NO_SLOT, type Store, type StoreHost } from "./store.ts";
import { type Column, fieldColumn, type Table } from "./table.ts";

/** `fields` states, in the kernel's memory. The kernel does all the undoing. */
export class FieldsStore implements Store {
  private readonly form: FieldsForm;
  private readonly ctx: HandlerContext;
  private readonly live: FieldRecord;
  private readonly stateAt: number;
  private readonly stateShift: number;
  /** Whether there is more to an event than its handler and the narrow fields. */
  private readonly elaborate: boolean;
  /** By index: the place of a process among those of this kind on this thread. */
  private readonly ranks: Uint32Array;
  private readonly wideAt: number;
  /** With `commit` on threads: where the committed states lie, which are advanced by silent replay. */
  private readonly committedAt: number | undefined;
  private readonly committed: FieldRecord;

  constructor(
    private readonly host: StoreHost,
    private readonly kind: Kind,
    ids: Uint32Array,
  ) {
    this.form = host.rehearsal.forms[kind.index] as FieldsForm;
    const { narrowWords, wideWords } = this.form.layout;
    const commits = kind.definition.commit !== undefined;
    this.ctx = host.ctx;
    ({ at: this.stateAt, shift: this.stateShift } = host.stateTable);
    this.elaborate = wideWords > 0 || commits;
    this.ranks = new Uint32Array(this.elaborate ? kind.end - kind.first : 0);
    if (this.elaborate) ids.forEach((id, rank) => (this.ranks[id - kind.first] = rank));
    this.wideAt = host.reserve(ids.length * wideWords);
    this.committedAt =
      commits && host.historySlots > 0 ? host.reserve(ids.length * (narrowWords + wideWords)) : undefined;
    const { words, doubles } = host.memory();
    this.live = new FieldRecord(words, doubles, 0, 0);
    this.committed = new FieldRecord(words, doubles, 0, 0);
  }

  init(id: number): void {
    this.form.init(this.kind.definition.init, this.ctx, this.state(id));
    this.commitAsIs(id);
  }

  runnerFor(route: Route): EventRunner {
    const { ctx, live } = this;
    if (this.host.historySlots > 0) live.log = this.host.logWord;
    const run = this.form.calls.runnerFor(route, ctx, live, this.host.stateTable, this.elaborate);
    if (!this.elaborate) return run;
    return (slot, data) => {
      live.wideAt = this.wideOf(ctx.self);
      run(slot, data);
      this.afterHandler(route, ctx.self, slot);
    };
  }

  private afterHandler(route: Route, id: number, slot: number): void {
    if (this.committedAt !== undefined && slot !== NO_SLOT) this.host.keep(slot, 0);
    else if (route.commit !== undefined) this.host.rehearsal.commit(this.host.currentEvent(), this.state(id));
  }

  undo(): void {}

  commit(id: number): void {
    if (this.committedAt === undefined) return;
    const { rehearsal } = this.host;
    const event = this.host.shownEvent();
    rehearsal.commit(event, rehearsal.replay(event, this.committedState(id)));
  }

  state(id: number): FieldRecord {
    this.live.narrowAt = this.stateAt + (id << this.stateShift);
    if (this.elaborate) this.live.wideAt = this.wideOf(id);
    return this.live;
  }

  save(ids: Uint32Array): Record<string, Column> {
    const { narrowWords, wideWords, fields } = this.form.layout;
    const { committedAt, live } = this;
    const [narrow, wide] =
      committedAt === undefined
        ? this.liveRecords(ids)
        : [0, narrowWords].map(
            (at) => new Records(live.words, this.ranksOf(ids), narrowWords + wideWords, committedAt + at),
          );
    const columns: Record<string, Column> = {};
    for (const { name, codec, offset, length, wide: isWide } of fields)
      columns[fieldColumn(name)] = (isWide ? wide : narrow).read(codec.Column, offset, length);
    return columns;
  }

  load({ id: ids, columns }: Table): void {
    const [narrow, wide] = this.liveRecords(ids);
    for (const field of this.form.layout.fields)
      (field.wide ? wide : narrow).write(columns[fieldColumn(field.name)] as TypedArray, field.offset);
    if (this.committedAt !== undefined) for (const id of ids) this.commitAsIs(id);
  }

  /** The narrow parts and the wide parts. */
  private liveRecords(ids: Uint32Array): Records[] {
    const { words } = this.live;
    return [
      new Records(words, ids, 1 << this.stateShift, this.stateAt),
      new Records(words, this.ranksOf(ids), this.form.layout.wideWords, this.wideAt),
    ];
  }

  private ranksOf(ids: Uint32Array): Uint32Array {
    return this.elaborate ? ids.map((id) => this.ranks[id - this.kind.first]) : ids;
  }

  private wideOf(id: number): number {
    return this.wideAt + this.ranks[id - this.kind.first] * this.form.layout.wideWords;
  }

  private committedState(id: number): FieldRecord {
    if (this.committedAt === undefined) return this.state(id);
    const { narrowWords, wideWords } = this.form.layout;
    this.committed.narrowAt = this.committedAt + this.ranks[id - this.kind.first] * (narrowWords + wideWords);
    this.committed.wideAt = this.committed.narrowAt + narrowWords;
    return this.committed;
  }

  private commitAsIs(id: number): void {
    if (this.committedAt !== undefined) this.form.transfer(this.state(id), this.committedState(id));
  }
}
