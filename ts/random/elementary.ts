// Math.log and Math.exp differ in their last bits between JavaScript engines. These versions use only arithmetic that
// IEEE 754 rounds one way, and are within a few units in the last place.

const scratch = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

// ln 2 in two parts. The first has 24 bits, so its product with any exponent is exact.
const LN2_HIGH = 11629080 / 16777216;
const LN2_LOW = -1.904654299957768e-9;
const LEAST_NORMAL = 2.2250738585072014e-308;

/** For whole exponents from -1022 to 1023. */
function powerOfTwo(exponent: number): number {
  scratch.setInt32(0, (exponent + 1023) << 20);
  scratch.setInt32(4, 0);
  return scratch.getFloat64(0);
}

/** ln(1 + x) = 2 atanh(x / (2 + x)), by its series, for 1 + x between √½ and √2. */
function logNearOne(x: number): number {
  const ratio = x / (2 + x);
  const square = ratio * ratio;
  const late = 2 / 13 + square * (2 / 15 + square * (2 / 17 + square * (2 / 19 + square * (2 / 21))));
  const middle = 2 / 7 + square * (2 / 9 + square * (2 / 11 + square * late));
  const series = square * (2 / 3 + square * (2 / 5 + square * middle));
  return x - ratio * (x - series);
}

/** The natural logarithm of a finite `x`, 0 or more. */
export function log(x: number): number {
  if (x < LEAST_NORMAL) return x === 0 ? -Infinity : log(x * powerOfTwo(54)) - 54 * Math.LN2;
  scratch.setFloat64(0, x);
  const high = scratch.getInt32(0);
  // 0x3fe6a09e is the high word of √½, so what is left of x lies between that and √2.
  const exponent = (high - 0x3fe6a09e) >> 20;
  scratch.setInt32(0, high - (exponent << 20));
  return exponent * LN2_HIGH + (logNearOne(scratch.getFloat64(0) - 1) + exponent * LN2_LOW);
}

/** ln(1 + x), accurate for tiny `x` too. */
export function log1p(x: number): number {
  return x > -0.29 && x < 0.41 ? logNearOne(x) : log(1 + x);
}

/** Splits off a power of two, and takes the Taylor series of the rest. */
export function exp(x: number): number {
  if (x > 710) return Infinity;
  if (x < -746) return 0;
  const exponent = Math.floor(x * Math.LOG2E + 0.5);
  const rest = x - exponent * LN2_HIGH - exponent * LN2_LOW;
  const late = 1 / 3628800 + rest * (1 / 39916800 + rest * (1 / 479001600 + rest * (1 / 6227020800)));
  const middle =
    1 / 120 + rest * (1 / 720 + rest * (1 / 5040 + rest * (1 / 40320 + rest * (1 / 362880 + rest * late))));
  const series = 1 + rest * (1 + rest * (1 / 2 + rest * (1 / 6 + rest * (1 / 24 + rest * middle))));
  // Two factors reach the subnormal numbers and the largest ones.
  const half = exponent >> 1;
  return series * powerOfTwo(half) * powerOfTwo(exponent - half);
}
