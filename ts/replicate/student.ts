/** The t for which Student's distribution, with a whole number of degrees of freedom, has `confidence` within ±t. */
export function studentPoint(confidence: number, freedom: number): number {
  let [low, high] = [0, Math.PI / 2];
  for (let step = 0; step < 52; step++) {
    const middle = (low + high) / 2;
    if (shareWithin(middle, freedom) < confidence) low = middle;
    else high = middle;
  }
  return Math.sqrt(freedom) * Math.tan(low);
}

/** With t = √freedom · tan(angle), the density is cos(angle)^(freedom - 1), which integrates by parts to a finite sum. */
function shareWithin(angle: number, freedom: number): number {
  const odd = freedom % 2;
  const cosine = Math.cos(angle);
  let sum = 0;
  for (let power = odd, term = odd ? cosine : 1; power < freedom && sum + term > sum; power += 2) {
    sum += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  return odd ? (2 / Math.PI) * (angle + Math.sin(angle) * sum) : Math.sin(angle) * sum;
}
