import type { Result } from "tidewarp";

/** The digest of a run of PHOLD, or of any model whose processes of the kind "cell" each keep a `digest`. */
export function digestOf(result: Result): number {
  let sum = 0;
  for (const digest of result.column("cell", "digest")) sum = (sum + digest) | 0;
  return sum;
}
