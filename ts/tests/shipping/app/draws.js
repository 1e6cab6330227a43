/** One draw from each distribution, on both sides of every switch of algorithm. */
export const draws = {
  int32: (random) => [random.int32()],
  next: (random) => [random.next()],
  uniform: (random) => [random.uniform(-3, 7)],
  integer: (random) => [random.integer(1, 6), random.integer(0, 2 ** 45)],
  bernoulli: (random) => [+random.bernoulli(0.3)],
  exponential: (random) => [random.exponential(2)],
  normal: (random) => [random.normal(1, 3)],
  logNormal: (random) => [random.logNormal(0.5, 2)],
  gamma: (random) => [random.gamma(0.3, 2), random.gamma(7.5, 0.1)],
  weibull: (random) => [random.weibull(1.7, 3)],
  triangular: (random) => [random.triangular(1, 2, 9)],
  pareto: (random) => [random.pareto(2.5, 1)],
  poisson: (random) => [random.poisson(2), random.poisson(5000)],
  binomial: (random) => [random.binomial(9, 0.2), random.binomial(100_000, 0.7)],
  geometric: (random) => [random.geometric(0.01)],
  weighted: (random) => [random.weighted([1, 0.5, 3])],
  pick: (random) => [random.pick([2, 3, 5, 7])],
  shuffle: (random) => random.shuffle([1, 2, 3, 4]),
};

const bits = new DataView(new ArrayBuffer(8));

/** Mixes every bit of a draw from each distribution into `hash`. */
export function mixDraws(hash, random) {
  for (const number of Object.values(draws).flatMap((draw) => draw(random))) {
    bits.setFloat64(0, number);
    hash = Math.imul(Math.imul(hash ^ bits.getInt32(0), 16777619) ^ bits.getInt32(4), 16777619);
  }
  return hash;
}
