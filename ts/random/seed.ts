import tychei from "seedrandom/lib/tychei.js";
import { refuse } from "../model/arguments.ts";

/** The 128 bits that a seed stands for, as four words. */
export type SeedWords = Int32Array;

/** Hashes a seed. A number stands for its text, so `42` in a script and `--seed 42` give the same run. */
export function seedWords(seed: number | string): SeedWords {
  if (typeof seed !== "string" && !Number.isFinite(seed)) refuse("seed", "a seed", "a finite number or a string", seed);
  const text = String(seed);
  // The generator pads its seed with zeros: without the length, "a\0" would be the stream of "a", one step on.
  const generator = tychei(`${text.length}:${text}`);
  return Int32Array.of(generator.int32(), generator.int32(), generator.int32(), generator.int32());
}
