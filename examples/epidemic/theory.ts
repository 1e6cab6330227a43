/**
 * The share that a major outbreak infects, if one case causes `reproduction` others at first. It holds for a well-mixed
 * population, and for a large graph of random pairs.
 */
export function finalSize(reproduction: number): number {
  let share = 1;
  for (let round = 0; round < 1000; round++) share = 1 - Math.exp(-reproduction * share);
  return share;
}
