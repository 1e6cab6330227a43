import { churn, type PholdParams, type PholdTotals, pholdTotals } from "./workloads.ts";

/**
 * PHOLD as a careful programmer writes it with no library: one thread, a binary heap in typed arrays, no rollback.
 * It is the baseline. It leaves ties in no defined order, so with `wholeDelays` only its count compares with an engine's.
 */
export function plainLoop(params: PholdParams, until: number): PholdTotals {
  const { processes, events, remote, lookahead, wholeDelays, grain } = params;
  const size = processes * events;
  const times = new Float64Array(size);
  const targets = new Int32Array(size);
  const tokens = new Int32Array(size);
  // Six words a process: the generator's four, the count and the digest.
  const states = new Int32Array(6 * processes);

  const random = (at: number): number => {
    const b = states[at + 1];
    const c = states[at + 2];
    const d = states[at + 3];
    const word = (states[at] + b + d) | 0;
    states[at] = b ^ (b >>> 9);
    states[at + 1] = c + (c << 3);
    states[at + 2] = ((c << 21) | (c >>> 11)) + word;
    states[at + 3] = d + 1;
    return (word >>> 0) / 4294967296;
  };
  const delay = (at: number): number => {
    const exact = lookahead - (1 - lookahead) * Math.log(1 - random(at));
    return wholeDelays ? Math.ceil(exact) : exact;
  };
  const sink = (hole: number, time: number, target: number, token: number): void => {
    for (let child = 2 * hole + 1; child < size; hole = child, child = 2 * hole + 1) {
      if (child + 1 < size) child += +(times[child + 1] < times[child]);
      if (time <= times[child]) break;
      times[hole] = times[child];
      targets[hole] = targets[child];
      tokens[hole] = tokens[child];
    }
    times[hole] = time;
    targets[hole] = target;
    tokens[hole] = token;
  };
  // Short calls, so that the engine compiles this function whole and not in the middle of its loop.
  const runSome = (): boolean => {
    for (let left = 4096; left > 0; left--) {
      const now = times[0];
      if (!(now < until)) return false;
      const self = targets[0];
      const token = tokens[0];
      const at = 6 * self;
      states[at + 4]++;
      states[at + 5] = churn(Math.imul(states[at + 5], 31) + token, grain);
      const to = random(at) < remote ? Math.floor(random(at) * processes) : self;
      sink(0, now + delay(at), to, token);
    }
    return true;
  };

  for (let self = 0; self < processes; self++) {
    const at = 6 * self;
    states[at] = self;
    states[at + 1] = 0x9e3779b9;
    states[at + 3] = 1;
    for (let i = 0; i < 12; i++) random(at);
    for (let token = self * events; token < (self + 1) * events; token++) {
      times[token] = delay(at);
      targets[token] = self;
      tokens[token] = token;
    }
  }
  for (let hole = (size >> 1) - 1; hole >= 0; hole--) sink(hole, times[hole], targets[hole], tokens[hole]);
  while (runSome());
  const column = (word: number): Int32Array => new Int32Array(processes).map((_, self) => states[6 * self + word]);
  return pholdTotals(column(4), column(5));
}
