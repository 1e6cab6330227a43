import { exp, log1p } from "./elementary.ts";
import { standardExponential, standardNormal, type UniformSource } from "./ziggurat.ts";

/** Marsaglia and Tsang, "A simple method for generating gamma variables" (2000). */
export function standardGamma(source: UniformSource, shape: number): number {
  if (shape < 1) return standardGamma(source, shape + 1) * exp(-standardExponential(source) / shape);
  const centre = shape - 1 / 3;
  const spread = 1 / (3 * Math.sqrt(centre));
  for (;;) {
    const normal = standardNormal(source);
    const offset = spread * normal;
    if (offset <= -1) continue;
    const cube = (1 + offset) * (1 + offset) * (1 + offset);
    const square = normal * normal;
    const uniform = source.next();
    if (uniform < 1 - 0.0331 * square * square) return centre * cube;
    // 1 - cube, multiplied out so that it keeps its digits when the shape is huge.
    const shortfall = -offset * (3 + offset * (3 + offset));
    if (uniform < exp(0.5 * square + centre * (shortfall + 3 * log1p(offset)))) return centre * cube;
  }
}
