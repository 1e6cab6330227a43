import { compareRows, RowAt } from "../engine/outbox.ts";
import { unpackRow } from "../engine/packed-rows.ts";
import type { Partition } from "../engine/partition.ts";

/** Takes the outputs before GVT from every process, or `all` of them, in event order. */
export function committedOutputs<Row>(partitions: Partition[], all: boolean): { row: Row; time: number; id: number }[] {
  return partitions
    .flatMap((partition) => {
      const { order, rows, keys } = partition.intake.outbox.take(all ? undefined : partition.gvt());
      return order.map((at) => ({ rows, key: keys.subarray(at) }));
    })
    .sort((a, b) => compareRows(a.key, 0, b.key, 0))
    .map(({ rows, key }) => ({
      row: unpackRow(rows, key[RowAt.Start]) as Row,
      time: Math.max(key[0], 0),
      id: key[RowAt.Id],
    }));
}
