// A chain is an unordered list of records in aligned chunks, named by the address of its newest record; 0 is empty.
//
//   | the rest of the chain | free | newest record | … | oldest record |      one chunk, filled downwards
import { allocate, free } from "../memory";
import { eventBytes } from "../thread";

const CHUNK_BYTES: u32 = 1024;
const HEADER_BYTES: u32 = 16;

/* @inline */ export function isFull(chain: usize): bool {
  return (chain & (CHUNK_BYTES - 1)) < HEADER_BYTES + eventBytes;
}

/** Returns the chain with one more record, which the caller fills. */
/* @inline */ export function extend(chain: usize): usize {
  return (isFull(chain) ? addChunk(chain) : chain) - eventBytes;
}

/** Returns the end of a new chunk in front of `chain`. */
export function addChunk(chain: usize): usize {
  const chunk = inline.always(allocate(CHUNK_BYTES));
  store<usize>(chunk, chain);
  return chunk + CHUNK_BYTES;
}

/* @inline */ function chunkOf(chain: usize): usize {
  return chain & ~(CHUNK_BYTES - 1);
}

/** The end of the records in the first chunk. */
/* @inline */ export function chunkEnd(chain: usize): usize {
  return chunkOf(chain) + CHUNK_BYTES;
}

/** The chain without its first chunk. */
/* @inline */ export function restOf(chain: usize): usize {
  return load<usize>(chunkOf(chain));
}

/** Frees the first chunk and returns the rest. */
/* @inline */ export function freeChunk(chain: usize): usize {
  const rest = restOf(chain);
  inline.always(free(chunkOf(chain), CHUNK_BYTES));
  return rest;
}

/** Reads from each line of the cache that the chain's chunks take, and returns the sum. */
/* @inline */ export function touchChain(chain: usize): u32 {
  let sum: u32 = 0;
  for (; chain; chain = restOf(chain)) {
    for (let at = chunkOf(chain), end = chunkEnd(chain); at < end; at += 256)
      sum += load<u32>(at) + load<u32>(at, 64) + load<u32>(at, 128) + load<u32>(at, 192);
  }
  return sum;
}

export function freeChain(chain: usize): void {
  while (chain) chain = freeChunk(chain);
}

export function join(front: usize, back: usize): usize {
  let last = front;
  while (restOf(last)) last = restOf(last);
  store<usize>(chunkOf(last), back);
  return front;
}
