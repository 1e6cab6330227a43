import { KEY_LENGTH } from "../engine/outbox.ts";
import type { Partition } from "../engine/partition.ts";
import { compareKeys } from "../model/order.ts";

/** Takes the outputs before GVT from every process, or `all` of them, in event order. */
export function committedOutputs<Row>(partitions: Partition[], all: boolean): { row: Row; time: number; id: number }[] {
  return partitions
    .flatMap((partition) => {
      const { rows, keys } = partition.outbox.take(all ? undefined : partition.gvt());
      return rows.map((row, index) => {
        const [time, depth, sentAt, sender, sequence, id] = keys.subarray(index * KEY_LENGTH);
        return { row: row as Row, id, key: { time, depth, sentAt, sender, sequence } };
      });
    })
    .sort((a, b) => compareKeys(a.key, b.key))
    .map(({ row, id, key }) => ({ row, time: Math.max(key.time, 0), id }));
}
