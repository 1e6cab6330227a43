import type { Handler, KindDefinition } from "../model/definition.ts";
import { show, TidewarpError } from "../model/errors.ts";
import { misfit } from "../model/field-types.ts";
import type { Kind, Plan } from "../model/plan.ts";
import { FieldRecord } from "./field-access.ts";
import { type FieldCalls, fieldCallsOf } from "./field-calls.ts";
import { type Field, type FieldLayout, layOutFields } from "./field-layout.ts";
import { refusePromise, type StateForm } from "./form.ts";
import { Records } from "./records.ts";

/** State as numbers at fixed offsets, in the kernel's memory or in a buffer of its own. */
export class FieldsForm implements StateForm<FieldRecord> {
  readonly layout: FieldLayout;
  readonly calls: FieldCalls;
  private readonly byName: Map<string, Field>;

  constructor(plan: Plan, kind: Kind) {
    this.layout = layOutFields(plan, kind);
    this.byName = new Map(this.layout.fields.map((field) => [field.name, field]));
    this.calls = fieldCallsOf(kind.definition, this.layout);
  }

  /** `record` must hold zeros. */
  init(init: KindDefinition["init"], ctx: unknown, record: FieldRecord = this.blank()): FieldRecord {
    if (init === undefined) return record;
    let data: unknown;
    const handler: Handler = (state) => {
      const returned = init(ctx, state);
      if (returned !== state) data = returned;
    };
    this.calls.apply(handler, record, undefined, ctx);
    if (data !== undefined) this.fill(record, data);
    return record;
  }

  adopt(data: unknown): FieldRecord {
    const record = this.blank();
    this.fill(record, data);
    return record;
  }

  copy(state: FieldRecord): FieldRecord {
    const record = this.blank();
    this.transfer(state, record);
    return record;
  }

  apply(handler: Handler, state: FieldRecord, event: unknown, ctx: unknown): FieldRecord {
    this.calls.apply(handler, state, event, ctx);
    return state;
  }

  toData(state: FieldRecord): unknown {
    const data: Record<string, unknown> = {};
    for (const field of this.layout.fields) {
      const at = positionOf(state, field);
      if (field.length === undefined) data[field.name] = field.codec.read(state, at);
      else
        data[field.name] = new Records(state.words, new Uint32Array(1), 0).read(field.codec.Column, at, field.length);
    }
    return data;
  }

  /** Writes the first values that `init` returned. */
  private fill(record: FieldRecord, data: unknown = {}): void {
    refusePromise(data);
    if (typeof data !== "object" || data === null)
      refuse(`init must return an object of first values, not ${show(data)}`, data);
    for (const name in data) {
      const value = (data as Record<string, unknown>)[name];
      const field = this.byName.get(name) ?? refuse(`init returned ${show(name)}, which is not among the fields`, name);
      const { codec, length } = field;
      const at = positionOf(record, field);
      if (length === undefined) {
        if (!codec.write(record, at, value)) throw misfit("InvalidState", `state.${name}`, codec, value);
        continue;
      }
      const items = value as ArrayLike<unknown> | undefined;
      if (!(items?.length !== undefined && items.length <= length))
        refuse(`state.${name} must be an array of up to ${length} values`, value);
      // Results show an array of "bool" as bytes, which `init` may give back.
      const bytesAsBooleans = codec.Column === Uint8Array && items instanceof Uint8Array;
      for (let i = 0; i < items.length; i++) {
        const item = bytesAsBooleans && (items[i] as number) <= 1 ? items[i] === 1 : items[i];
        if (!codec.write(record, at + i * codec.wordCount, item))
          throw misfit("InvalidState", `state.${name}[${i}]`, codec, item);
      }
    }
  }

  transfer(from: FieldRecord, to: FieldRecord): void {
    const { narrowWords, wideWords } = this.layout;
    for (let i = 0; i < narrowWords; i++) to.words[to.narrowAt + i] = from.words[from.narrowAt + i];
    if (wideWords > 0) to.words.set(from.words.subarray(from.wideAt, from.wideAt + wideWords), to.wideAt);
  }

  private blank(): FieldRecord {
    const words = new Int32Array(this.layout.narrowWords + this.layout.wideWords);
    return new FieldRecord(words, new Float64Array(words.buffer), 0, this.layout.narrowWords);
  }
}

function positionOf(record: FieldRecord, field: Field): number {
  return (field.wide ? record.wideAt : record.narrowAt) + field.offset;
}

function refuse(message: string, value: unknown): never {
  throw new TidewarpError("InvalidState", message, { value });
}
