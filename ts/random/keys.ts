import { refuse } from "../model/arguments.ts";
import { Random } from "./random.ts";
import type { SeedWords } from "./seed.ts";

/**
 * Re-keys `random` in place from the seed and an event's order key, the six `words` from `at` on.
 *
 * Each round is one-to-one on the 128 bits: it stirs every word on its own, which the processor does side by side, and
 * then folds them into each other. Two rounds spread any bit over all, so the last two words join halfway.
 */
export function keyByEvent(random: Random, seed: SeedWords, words: Int32Array, at: number = 0): void {
  let a = seed[0] ^ words[at];
  let b = seed[1] ^ words[at + 1];
  let c = seed[2] ^ words[at + 2];
  let d = seed[3] ^ words[at + 3];
  // The round is written twice on purpose. At this size V8 never inlines the function, so a handler's inlining budget
  // goes to the draws, which would otherwise box the doubles that they return.
  for (let half = 0; half < 2; half++) {
    if (half === 1) {
      a ^= words[at + 4];
      c ^= words[at + 5];
    }
    a = Math.imul(a ^ (a >>> 16), 0x21f0aaad);
    b = Math.imul(b ^ (b >>> 15), 0x735a2d97);
    c = Math.imul(c ^ (c >>> 16), 0x7feb352d);
    d = Math.imul(d ^ (d >>> 15), 0x2c1b3c6d);
    a = (a + b) | 0;
    c = (c + d) | 0;
    b ^= c;
    d ^= a;
    a = (a + ((d << 13) | (d >>> 19))) | 0;
    c = (c + ((b << 17) | (b >>> 15))) | 0;

    a = Math.imul(a ^ (a >>> 16), 0x21f0aaad);
    b = Math.imul(b ^ (b >>> 15), 0x735a2d97);
    c = Math.imul(c ^ (c >>> 16), 0x7feb352d);
    d = Math.imul(d ^ (d >>> 15), 0x2c1b3c6d);
    a = (a + b) | 0;
    c = (c + d) | 0;
    b ^= c;
    d ^= a;
    a = (a + ((d << 13) | (d >>> 19))) | 0;
    c = (c + ((b << 17) | (b >>> 15))) | 0;
  }
  random.a = a;
  random.b = b;
  random.c = c;
  random.d = d;
}

const TEXT_TAG = 0;
const NUMBER_TAG = 1;
const LENGTH_TAG = 2;
const START_TAG = 3;
const chain = /* @__PURE__ */ new Int32Array(4);
const block = /* @__PURE__ */ new Int32Array(6);
const numberBits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** Hashes 64 bits and their tag into the generator, with its present state for a seed. */
function absorb(random: Random, tag: number, first: number, second: number): void {
  chain[0] = random.a;
  chain[1] = random.b;
  chain[2] = random.c;
  chain[3] = random.d;
  block[0] = first;
  block[1] = second;
  // No event has such a sender, so these streams never meet those of `ctx.random`.
  block[5] = -100 - tag;
  keyByEvent(random, chain, block);
}

/** A new generator that depends on the seed and these keys alone. Each key is hashed with its type and its length. */
export function randomFor(seed: SeedWords, keys: readonly (number | string)[]): Random {
  const random = new Random();
  random.a = seed[0];
  random.b = seed[1];
  random.c = seed[2];
  random.d = seed[3];
  absorb(random, START_TAG, keys.length, 0);
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    if (typeof key === "string") {
      absorb(random, LENGTH_TAG, key.length, 0);
      for (let at = 0; at < key.length; at += 4) {
        absorb(random, TEXT_TAG, codeUnitPair(key, at), codeUnitPair(key, at + 2));
      }
    } else if (typeof key === "number" && !Number.isNaN(key)) {
      // Adding 0 turns -0 into 0.
      numberBits.setFloat64(0, key + 0);
      absorb(random, NUMBER_TAG, numberBits.getInt32(0), numberBits.getInt32(4));
    } else {
      refuse("randomFor", `key ${index + 1}`, "a number or a string", key);
    }
  }
  return random;
}

function codeUnitPair(text: string, at: number): number {
  return (at < text.length ? text.charCodeAt(at) : 0) | (at + 1 < text.length ? text.charCodeAt(at + 1) << 16 : 0);
}
