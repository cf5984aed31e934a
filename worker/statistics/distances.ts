/** Distances between samples. Each costs time only for the pairs of samples that both contain a feature. */

/** A symmetric matrix in row-major order. */
export interface SquareMatrix {
  size: number;
  values: Float64Array;
}

/** One array per feature, indexed by sample. An array may be reused for the next feature. */
type FeatureRows = Iterable<Float64Array>;

/** A distance below this value is floating-point summation error. */
const ROUNDING_TOLERANCE = 1e-9;

/** For each pair j <= i, sums the minimum or the product of the two samples' values over all features. */
function sumPairwise(rows: FeatureRows, size: number, operation: 'minimum' | 'product'): Float64Array {
  const sums = new Float64Array(size * size);
  const nonZeroSamples = new Int32Array(size);
  const nonZeroValues = new Float64Array(size);
  for (const row of rows) {
    for (let i = 0, count = 0; i < size; i++) {
      const value = row[i];
      if (value === 0) continue;
      nonZeroSamples[count] = i;
      nonZeroValues[count++] = value;
      const start = i * size;
      if (operation === 'product') {
        for (let j = 0; j < count; j++) sums[start + nonZeroSamples[j]] += value * nonZeroValues[j];
        continue;
      }
      // Branchless minimum.
      for (let j = 0; j < count; j++) {
        const other = nonZeroValues[j];
        sums[start + nonZeroSamples[j]] += (value + other - Math.abs(value - other)) * 0.5;
      }
    }
  }
  return sums;
}

/** Builds a matrix with a zero diagonal. `getValue` is called once per pair, with j < i. */
export function createSquareMatrix(size: number, getValue: (i: number, j: number) => number): SquareMatrix {
  const values = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) values[i * size + j] = values[j * size + i] = getValue(i, j);
  }
  return { size, values };
}

/** `getSimilarity` takes the sum of a pair's minima and the sum of all values of both samples. */
function computeOverlapDistances(
  rows: FeatureRows,
  size: number,
  getSimilarity: (overlap: number, total: number) => number,
): SquareMatrix {
  const sums = sumPairwise(rows, size, 'minimum');
  return createSquareMatrix(size, (i, j) => {
    const total = sums[i * size + i] + sums[j * size + j];
    const distance = total && 1 - getSimilarity(sums[i * size + j], total);
    return distance < ROUNDING_TOLERANCE ? 0 : distance;
  });
}

/** Σ|a − b| / Σ(a + b). On branch length × relative abundance, this is normalized weighted UniFrac. */
export const computeBrayCurtis = (rows: FeatureRows, size: number) =>
  computeOverlapDistances(rows, size, (overlap, total) => (2 * overlap) / total);

/** 1 − Σ min(a, b) / Σ max(a, b). On branch length × presence, this is unweighted UniFrac. */
export const computeJaccard = (rows: FeatureRows, size: number) =>
  computeOverlapDistances(rows, size, (overlap, total) => overlap / (total - overlap));

/** The Euclidean distance between centred log ratios of `counts` plus `pseudocount`. */
export function computeAitchison(counts: Float64Array[], size: number, pseudocount: number): SquareMatrix {
  // log(1 + count / pseudocount) differs from log(count + pseudocount) by a constant, and preserves zeros.
  const logSums = new Float64Array(size);
  const logRows = counts.values().map((row) => {
    const logs = row.map((count) => count && Math.log1p(count / pseudocount));
    for (let i = 0; i < size; i++) logSums[i] += logs[i];
    return logs;
  });
  const products = sumPairwise(logRows, size, 'product');
  return createSquareMatrix(size, (i, j) => {
    const squaredNorms = products[i * size + i] + products[j * size + j];
    const square = squaredNorms - 2 * products[i * size + j] - (logSums[i] - logSums[j]) ** 2 / counts.length;
    return square < ROUNDING_TOLERANCE ** 1.5 * squaredNorms ? 0 : Math.sqrt(square);
  });
}
