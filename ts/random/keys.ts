import { refuse } from "../model/arguments.ts";
import { Random } from "./random.ts";
import type { SeedWords } from "./seed.ts";

/**
 * Sets the generator to a one-to-one scramble of four words. Each round stirs every word on its own, which the
 * processor does side by side, and then adds them into each other.
 */
function scramble(random: Random, a: number, b: number, c: number, d: number): void {
  for (let round = 0; round < 2; round++) {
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

/** Re-keys `random` in place from the seed and an event's order key, `words[0..5]`. */
export function keyByEvent(random: Random, seed: SeedWords, words: Int32Array): void {
  scramble(random, seed[0] ^ words[0], seed[1] ^ words[1], seed[2] ^ words[2], seed[3] ^ words[3]);
  scramble(random, random.a ^ words[4], random.b, random.c ^ words[5], random.d);
}

const NUMBER_TAG = 1;
const STRING_TAG = 2;
const END_TAG = 3;
const numberBits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

function absorb(random: Random, tag: number, first: number, second: number): void {
  scramble(random, random.a ^ first, random.b ^ tag, random.c ^ second, random.d);
}

/** A new generator that depends on the seed and these keys alone. Each key is hashed with its type and its length. */
export function randomFor(seed: SeedWords, keys: readonly (number | string)[]): Random {
  const random = new Random();
  scramble(random, seed[0], seed[1], seed[2], seed[3]);
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    if (typeof key === "string") {
      absorb(random, STRING_TAG, key.length, 0);
      for (let at = 0; at < key.length; at += 4) absorb(random, 0, codeUnitPair(key, at), codeUnitPair(key, at + 2));
    } else if (typeof key === "number" && !Number.isNaN(key)) {
      // Adding 0 turns -0 into 0.
      numberBits.setFloat64(0, key + 0);
      absorb(random, NUMBER_TAG, numberBits.getInt32(0), numberBits.getInt32(4));
    } else {
      refuse("randomFor", `key ${index + 1}`, "a number or a string", key);
    }
  }
  absorb(random, END_TAG, 0, 0);
  return random;
}

function codeUnitPair(text: string, at: number): number {
  return (at < text.length ? text.charCodeAt(at) : 0) | (at + 1 < text.length ? text.charCodeAt(at + 1) << 16 : 0);
}
