import type { FieldCodec } from "../model/field-types.ts";
import type { TypedArray } from "../model/plain-data.ts";

/** Some of the records that lie in a row of words. It moves their fields to and from columns, word by word. */
export class Records {
  /** Record `n` starts at word `first + n * stride`. */
  constructor(
    private readonly words: Int32Array,
    private readonly numbers: Uint32Array,
    private readonly stride: number,
    private readonly first = 0,
  ) {}

  /** The `count` values from word `offset` on of each record. */
  read<Class extends FieldCodec["Column"]>(Column: Class, offset: number, count = 1): InstanceType<Class> {
    const width = count * Math.max(Column.BYTES_PER_ELEMENT / 4, 1);
    const column = new Int32Array(this.numbers.length * width);
    this.copy(column, offset, true);
    return new Column((Column.BYTES_PER_ELEMENT === 1 ? column : column.buffer) as never) as InstanceType<Class>;
  }

  write(column: TypedArray, offset: number): void {
    this.copy(wordsOf(column), offset, false);
  }

  private copy(column: Int32Array, offset: number, reading: boolean): void {
    const { words, numbers, stride, first } = this;
    const width = column.length / numbers.length;
    for (let row = 0, place = 0; row < numbers.length; row++) {
      for (let at = first + numbers[row] * stride + offset, end = at + width; at < end; at++, place++) {
        if (reading) column[place] = words[at];
        else words[at] = column[place];
      }
    }
  }
}

/** A column as it lies in records, where a "bool" takes a whole word. */
export function wordsOf(column: TypedArray): Int32Array {
  return column.BYTES_PER_ELEMENT === 1
    ? new Int32Array(column as Uint8Array)
    : new Int32Array(column.buffer, column.byteOffset, column.byteLength / 4);
}
