import { ProcessAt, Size } from "../../assembly/layout.ts";
import { TidewarpError } from "../model/errors.ts";
import { type FieldCodec, fieldCodecs } from "../model/field-types.ts";
import { limits } from "../model/limits.ts";
import type { Kind, Plan } from "../model/plan.ts";

export interface Field {
  readonly name: string;
  readonly codec: FieldCodec;
  /** Undefined for a scalar. */
  readonly length: number | undefined;
  /** Narrow fields lie in the process record, which is saved whole. Each write to a wide one is logged. */
  readonly wide: boolean;
  /** In words, from the start of the narrow or the wide part. */
  readonly offset: number;
}

/** Where a kind's fields lie. Both parts hold an even number of words. */
export interface FieldLayout {
  /** In the order declared. */
  readonly fields: readonly Field[];
  readonly narrowWords: number;
  readonly wideWords: number;
}

export function layOutFields(plan: Plan, kind: Kind): FieldLayout {
  const fields = Object.entries(kind.definition.fields ?? {}).map(([name, spec]) => ({
    name,
    codec: fieldCodecs[typeof spec === "string" ? spec : spec[0]],
    length: typeof spec === "string" ? undefined : plan.evaluate(`The length of ${kind.name}.fields.${name}`, spec[1]),
    wide: false,
    offset: 0,
  }));
  let narrowWords = 0;
  let wideWords = 0;
  for (const field of fields.toSorted((a, b) => b.codec.wordCount - a.codec.wordCount)) {
    const words = field.codec.wordCount * (field.length ?? 1);
    field.wide = field.length !== undefined || ProcessAt.State + 4 * (narrowWords + words) > Size.LargestProcess;
    field.offset = field.wide ? wideWords : narrowWords;
    if (field.wide) wideWords += words;
    else narrowWords += words;
  }
  if (4 * wideWords > limits.fieldBytes) {
    const message = `The fields of one ${kind.name} take ${4 * wideWords} bytes; the limit is ${limits.fieldBytes}`;
    throw new TidewarpError("InvalidModel", message);
  }
  return { fields, narrowWords: (narrowWords + 1) & ~1, wideWords: (wideWords + 1) & ~1 };
}
