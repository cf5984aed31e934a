export function computeDotProduct(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

export function addScaled(target: Float64Array, source: Float64Array, factor: number): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * source[i];
}

/** Makes `vector` orthogonal to `basis` and of length 1. Returns its length before scaling. */
export function orthonormalise(vector: Float64Array, basis: Float64Array[]): number {
  // Two Gram-Schmidt passes: one loses orthogonality when `vector` is almost in the span of `basis`.
  for (let pass = 0; pass < 2; pass++)
    for (const axis of basis) addScaled(vector, axis, -computeDotProduct(vector, axis));
  const length = Math.sqrt(computeDotProduct(vector, vector));
  if (length > 0) for (let i = 0; i < vector.length; i++) vector[i] /= length;
  return length;
}

/** Returns the mean of `values` over each list of indices in `clusters`. */
export function averageByCluster(values: ArrayLike<number>, clusters: number[][]): Float64Array {
  const means = new Float64Array(clusters.length);
  for (let i = 0; i < clusters.length; i++) {
    const cluster = clusters[i];
    let total = 0;
    for (let j = 0; j < cluster.length; j++) total += values[cluster[j]];
    means[i] = total / cluster.length;
  }
  return means;
}
