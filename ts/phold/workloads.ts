/** PHOLD: each event makes its process send one more, after `lookahead + exponential(1 - lookahead)`. */
export interface PholdParams {
  processes: number;
  /** How many events each process starts with. */
  events: number;
  /** The chance that an event goes to a random process, and not to its sender. */
  remote: number;
  lookahead: number;
  /** Whether each delay is rounded up to a whole number. */
  wholeDelays: boolean;
  /** Rounds of arithmetic an event. */
  grain: number;
}

const classic: PholdParams = { processes: 8192, events: 1, remote: 0.25, lookahead: 0, wholeDelays: false, grain: 0 };

/** The standard configurations. `classic` is ROOT-Sim's; `grain` spends about 2 µs an event. */
export const workloads = {
  classic,
  dense: { ...classic, processes: 1024, events: 16, remote: 0.1, lookahead: 0.1 },
  large: { ...classic, processes: 262_144 },
  tight: { ...classic, processes: 64, remote: 1 },
  ties: { ...classic, wholeDelays: true },
  grain: { ...classic, grain: 1400 },
} satisfies Record<string, PholdParams>;

/** Arithmetic that no compiler can skip, because the digest takes its result. */
export function churn(start: number, rounds: number): number {
  let digest = start | 0;
  for (let round = 0; round < rounds; round++) digest = (Math.imul(digest ^ (digest >>> 15), 0x2c1b3c6d) + round) | 0;
  return digest;
}

/** What a run of PHOLD did. Equal digests prove equal work. */
export interface PholdTotals {
  events: number;
  digest: number;
}

export function pholdTotals(counts: Iterable<number>, digests: Iterable<number>): PholdTotals {
  const totals = { events: 0, digest: 0 };
  for (const count of counts) totals.events += count;
  for (const digest of digests) totals.digest = (totals.digest + digest) | 0;
  return totals;
}
