const PLACES = 10;

export interface Ranked {
  name: string;
  count: number;
  /** Of the total over all processes. */
  share: number;
}

/** The processes with the highest counts, in one pass. */
export function rank(counts: Float64Array, nameOf: (id: number) => string): Ranked[] {
  const leaders: number[] = [];
  let total = 0;
  counts.forEach((count, id) => {
    total += count;
    if (count <= (leaders.length < PLACES ? 0 : counts[leaders[PLACES - 1]])) return;
    leaders.splice(leaders.findLastIndex((leader) => counts[leader] >= count) + 1, 0, id);
    leaders.length = Math.min(leaders.length, PLACES);
  });
  return leaders.map((id) => ({ name: nameOf(id), count: counts[id], share: counts[id] / total }));
}
