/**
 * The steady state of a centre with Poisson calls and exponential talk and patience, from the birth-and-death chain of
 * the number of callers: Erlang C if nobody hangs up, otherwise Erlang A. `wait` is over all calls.
 */
export function erlang(agents: number, callsPerSecond: number, meanTalk: number, meanPatience = Infinity) {
  let [total, allBusy, waiting] = [0, 0, 0];
  for (let callers = 0, weight = 1; callers <= agents || weight > 1e-15 * total; callers++) {
    total += weight;
    if (callers >= agents) allBusy += weight;
    waiting += weight * Math.max(callers - agents, 0);
    const talking = Math.min(callers + 1, agents);
    weight *= callsPerSecond / (talking / meanTalk + (callers + 1 - talking) / meanPatience);
  }
  const wait = waiting / total / callsPerSecond;
  return { queuedShare: allBusy / total, wait, abandonedShare: wait / meanPatience };
}
