// Marsaglia and Tsang, "The ziggurat method for generating random variables" (2000).
//
// Layers of equal area cover a falling density. Layer i spans [0, edges[i]) by [heights[i], heights[i + 1]); layer 0 is
// the base, widened to stand for the tail. A point left of edges[i + 1] is under the curve, as about 98% are.
//
// The tables start as zeros, which no point is left of. So the first draw takes the slow path, which fills them, and
// the fast path needs no check of its own.

import { exp, log } from "./elementary.ts";

/** Draws from [0, 1). */
export interface UniformSource {
  next(): number;
}

interface Ziggurat {
  edges: Float64Array;
  heights: Float64Array;
  tailStart: number;
  layerArea: number;
  density(x: number): number;
  inverseDensity(height: number): number;
  drawTail(source: UniformSource): number;
}

const LAYERS = 256;
const exponentialEdges = /* @__PURE__ */ new Float64Array(LAYERS + 1);
const normalEdges = /* @__PURE__ */ new Float64Array(LAYERS + 1);

const exponential: Ziggurat = {
  edges: exponentialEdges,
  heights: /* @__PURE__ */ new Float64Array(LAYERS + 1),
  tailStart: 7.69711747013105,
  layerArea: 0.003949659822581557,
  density: (x) => exp(-x),
  inverseDensity: (height) => -log(height),
  drawTail: (source) => exponential.tailStart + standardExponential(source),
};

const halfNormal: Ziggurat = {
  edges: normalEdges,
  heights: /* @__PURE__ */ new Float64Array(LAYERS + 1),
  tailStart: 3.654152885361009,
  layerArea: 0.004928673233974655,
  density: (x) => exp(-0.5 * x * x),
  inverseDensity: (height) => Math.sqrt(-2 * log(height)),
  drawTail(source) {
    for (;;) {
      const excess = standardExponential(source) / halfNormal.tailStart;
      if (2 * standardExponential(source) > excess * excess) return halfNormal.tailStart + excess;
    }
  },
};

function fill({ edges, heights, tailStart, layerArea, density, inverseDensity }: Ziggurat): void {
  edges[1] = tailStart;
  heights[1] = density(tailStart);
  edges[0] = layerArea / heights[1];
  for (let layer = 2; layer < LAYERS; layer++) {
    heights[layer] = heights[layer - 1] + layerArea / edges[layer - 1];
    edges[layer] = inverseDensity(heights[layer]);
  }
  heights[LAYERS] = 1;
}

/** The whole part of `position` is a layer, and its fraction a point along that layer. */
function drawSlowly(ziggurat: Ziggurat, source: UniformSource, position: number): number {
  const { edges, heights } = ziggurat;
  if (edges[0] === 0) fill(ziggurat);
  for (; ; position = source.next() * LAYERS) {
    const layer = position | 0;
    const x = (position - layer) * edges[layer];
    if (x < edges[layer + 1]) return x;
    if (layer === 0) return ziggurat.drawTail(source);
    if (heights[layer] + source.next() * (heights[layer + 1] - heights[layer]) < ziggurat.density(x)) return x;
  }
}

export function standardExponential(source: UniformSource): number {
  const position = source.next() * LAYERS;
  const layer = position | 0;
  const x = (position - layer) * exponentialEdges[layer];
  // The unary plus tells V8 that both branches are doubles; otherwise it boxes x on the fast path.
  return x < exponentialEdges[layer + 1] ? x : +drawSlowly(exponential, source, position);
}

export function standardNormal(source: UniformSource): number {
  const signed = source.next() * (2 * LAYERS);
  const side = signed >> 8;
  const position = signed - side * LAYERS;
  const layer = position | 0;
  const x = (position - layer) * normalEdges[layer];
  return (1 - 2 * side) * (x < normalEdges[layer + 1] ? x : +drawSlowly(halfNormal, source, position));
}
