import { HeaderAt, Size } from "../../assembly/layout.ts";
import { TidewarpError } from "../model/errors.ts";

const MOST_PAGES = 65536;

/** What the kernels that share a memory must agree on. */
export interface MemorySpec {
  threadCount: number;
  eventBytes: number;
  /** The bytes of a process record that are in use. */
  processBytes: number;
  /** The thread of each process. */
  owners: Uint8Array;
  limitBytes: number;
  /** The ids that need a record here, if other memories hold the rest. */
  ids?: { first: number; end: number };
}

/**
 * Memories whose runs have ended. A shared memory is freed only by a garbage collection, which its size does not
 * bring on, so each run takes over one that is still there.
 */
const spares: WeakRef<WebAssembly.Memory>[] = [];

/** A memory with its header and shared tables laid out, ready for kernels. */
export function openMemory({
  threadCount,
  eventBytes,
  processBytes,
  owners,
  limitBytes,
  ids = { first: 0, end: owners.length },
}: MemorySpec): WebAssembly.Memory {
  const processShift = 32 - Math.clz32(processBytes - 1);
  const links = kibibytes(HeaderAt.End);
  const ownerTable = links + kibibytes(threadCount * (Size.Doorbell + threadCount * Size.Link));
  const processes = ownerTable + kibibytes(owners.length);
  const top = processes + kibibytes((ids.end - ids.first) * 2 ** processShift);
  if (top * 1024 > limitBytes) throw outOfMemory(limitBytes);

  const memory = takeSpare() ?? createMemory();
  const usedBytes = Math.min(memory.buffer.byteLength, top * 1024);
  try {
    memory.grow(Math.max(Math.ceil(top / 64) + 8 - memory.grow(0), 0));
  } catch {
    throw outOfMemory(limitBytes);
  }
  new Uint8Array(memory.buffer, 0, top * 1024).fill(0, 0, usedBytes).set(owners, ownerTable * 1024);
  const header = new Uint32Array(memory.buffer, 0, HeaderAt.End / 4);
  header[HeaderAt.TopKibibytes / 4] = top;
  header[HeaderAt.LimitKibibytes / 4] = Math.min(limitBytes / 1024, (MOST_PAGES - 1) * 64);
  header[HeaderAt.ThreadCount / 4] = threadCount;
  header[HeaderAt.EventBytes / 4] = eventBytes;
  header[HeaderAt.ProcessBytes / 4] = processBytes;
  header[HeaderAt.ProcessShift / 4] = processShift;
  header[HeaderAt.Processes / 4] = processes * 1024;
  header[HeaderAt.Owners / 4] = ownerTable * 1024;
  header[HeaderAt.Links / 4] = links * 1024;
  header[HeaderAt.FirstProcess / 4] = ids.first;
  return memory;
}

/** Gives up a memory that no thread will touch again. */
export function closeMemory(memory: WebAssembly.Memory): void {
  spares.push(new WeakRef(memory));
}

export function outOfMemory(limitBytes: number): TidewarpError {
  const limit = `memoryLimit (${Math.round(limitBytes / 2 ** 20)} MiB)`;
  const message = `The processes, pending events and payloads need more than ${limit}, or than this machine grants`;
  return new TidewarpError("MemoryLimitExceeded", message, { value: limitBytes });
}

function kibibytes(bytes: number): number {
  return Math.ceil(bytes / 1024);
}

function takeSpare(): WebAssembly.Memory | undefined {
  let spare: WebAssembly.Memory | undefined;
  while (spare === undefined && spares.length > 0) spare = spares.pop()!.deref();
  return spare;
}

/** Some phones refuse to reserve a large maximum. */
function createMemory(): WebAssembly.Memory {
  for (let maximum = MOST_PAGES; ; maximum /= 2) {
    try {
      return new WebAssembly.Memory({ initial: 1, maximum, shared: true });
    } catch (cause) {
      if (maximum <= 256)
        throw new TidewarpError("MemoryLimitExceeded", "This machine grants no more WebAssembly memory", { cause });
    }
  }
}
