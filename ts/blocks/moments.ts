/** Running statistics of weighted values. A tally weighs each value 1; a level weighs it by how long it lasted. */
export interface Moments {
  weight: number;
  sum: number;
  /** The weighted sum of squared distances from the mean. Unlike a plain sum of squares, it survives a large mean. */
  squares: number;
  min: number;
  max: number;
}

export function noMoments(): Moments {
  return { weight: 0, sum: 0, squares: 0, min: Infinity, max: -Infinity };
}

/** The pairwise update of Chan, Golub and LeVeque (1979). */
export function addMoments(into: Moments, { weight, sum, squares, min, max }: Moments): void {
  if (weight === 0) return;
  if (into.weight > 0) {
    const gap = sum / weight - into.sum / into.weight;
    into.squares += gap * gap * ((into.weight * weight) / (into.weight + weight));
  }
  into.weight += weight;
  into.sum += sum;
  into.squares += squares;
  if (min < into.min) into.min = min;
  if (max > into.max) into.max = max;
}

export function addValue(into: Moments, value: number, weight: number): void {
  addMoments(into, { weight, sum: value * weight, squares: 0, min: value, max: value });
}

export function pool(parts: Iterable<Moments>): Moments {
  const pooled = noMoments();
  for (const part of parts) addMoments(pooled, part);
  return pooled;
}

/** Each is `NaN` where there is too little data to say. */
export interface Spread {
  mean: number;
  variance: number;
  /** The standard deviation. */
  deviation: number;
  min: number;
  max: number;
}

export function spreadOf({ weight, sum, squares, min, max }: Moments, degreesOfFreedom: number): Spread {
  if (weight === 0) return { mean: NaN, variance: NaN, deviation: NaN, min: NaN, max: NaN };
  const variance = squares / degreesOfFreedom;
  return { mean: sum / weight, variance, deviation: Math.sqrt(variance), min, max };
}
