import { messageOf, show, TidewarpError } from "../model/errors.ts";
import type { Plan } from "../model/plan.ts";
import type { StartOptions } from "./options.ts";

/** Enough blocks to spread work that lies in one range of ids, and few enough to keep most neighbours together. */
const BLOCKS_PER_THREAD = 8;

/** The thread of each process. */
export function place(plan: Plan, threadCount: number, placement: StartOptions["placement"]): Uint8Array {
  const owners = new Uint8Array(plan.processCount);
  if (threadCount === 1) return owners;
  let turn = 0;
  for (const { name, first, end } of plan.kinds) {
    const count = end - first;
    if (placement !== undefined) {
      for (let id = first; id < end; id++)
        owners[id] = ask(placement, { id, kind: name, index: id - first }, threadCount);
      continue;
    }
    const blocks = Math.min(count, BLOCKS_PER_THREAD * threadCount);
    const startOf = (block: number): number => first + Math.floor((block * count) / blocks);
    for (let block = 0; block < blocks; block++) owners.fill(turn++ % threadCount, startOf(block), startOf(block + 1));
  }
  return owners;
}

function ask(
  placement: NonNullable<StartOptions["placement"]>,
  process: { id: number; kind: string; index: number },
  threadCount: number,
): number {
  let thread: number;
  try {
    thread = placement(process, threadCount);
  } catch (cause) {
    throw new TidewarpError("InvalidOption", `placement threw: ${messageOf(cause)}`, { process: process.id, cause });
  }
  if (Number.isInteger(thread) && thread >= 0 && thread < threadCount) return thread;
  const message = `placement must give a thread from 0 to ${threadCount - 1}, and gave ${show(thread)} for process ${process.id}`;
  throw new TidewarpError("InvalidOption", message, { process: process.id, value: thread });
}
