import type { Heap } from '../runtime/heap.ts';
import type { Examples } from './examples.ts';
import { computeFeatureMeans } from './statistics.ts';

/**
 * The statistics with which the dual solver treats sparse rows as centred, with an extra constant feature for
 * the bias.
 */
export interface Centring {
  means: Float32Array;
  /** Four values per row, in the order documented by the kernel's `Problem` class. */
  rowStatistics: Float32Array;
  /** The mean squared norm of the centred rows. */
  meanSquaredNorm: number;
  constantSquared: number;
  /** The squared norm of an empty row after centring, including the constant feature. */
  originSquaredNorm: number;
}

/** The square of the constant feature, as a fraction of `meanSquaredNorm`. */
const CONSTANT_FEATURE_FRACTION = 0.02;
/**
 * Row magnitudes are clamped to this multiple of the median, so that one genome among genes does not dominate
 * the scales.
 */
const OUTLIER_FACTOR = 10;

const getOutlierLimit = (magnitudes: Float64Array) =>
  OUTLIER_FACTOR * Math.max(1, magnitudes.toSorted()[magnitudes.length >> 1]);

function computeSquaredNorms({ rows, starts, ends, values }: Examples): Float64Array {
  const squaredNorms = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    let squaredNorm = 0;
    for (let entry = starts[row], end = ends[row]; entry < end; entry++)
      squaredNorm += values[entry] * values[entry];
    squaredNorms[row] = squaredNorm;
  }
  return squaredNorms;
}

/** The choice of centre affects only the convergence rate, not the solution. */
export function computeCentring(examples: Examples, heap: Heap): Centring {
  const { rows, starts, ends, columns, values } = examples;
  const squaredNorms = computeSquaredNorms(examples);
  const maxSquaredNorm = getOutlierLimit(squaredNorms);
  const weights = squaredNorms.map((squaredNorm) => Math.min(1, maxSquaredNorm / squaredNorm));
  const means = heap.copy(Float32Array.from(computeFeatureMeans(examples, weights)));
  const meanVectorSquaredNorm = means.reduce((sum, mean) => sum + mean * mean, 0);
  const meanDotProducts = squaredNorms.map((_, row) => {
    let dotProduct = 0;
    for (let entry = starts[row], end = ends[row]; entry < end; entry++)
      dotProduct += values[entry] * means[columns[entry]];
    return dotProduct;
  });
  const distances = squaredNorms.map(
    (squaredNorm, row) => squaredNorm - 2 * meanDotProducts[row] + meanVectorSquaredNorm,
  );
  const maxDistance = getOutlierLimit(distances);
  const meanSquaredNorm = Math.max(
    1,
    distances.reduce((sum, distance) => sum + Math.min(distance, maxDistance), 0) / rows,
  );
  const constantSquared = CONSTANT_FEATURE_FRACTION * meanSquaredNorm;
  const originSquaredNorm = constantSquared + meanVectorSquaredNorm;
  const rowStatistics = heap.allocate(Float32Array, 4 * rows);
  distances.forEach((distance, row) => {
    rowStatistics[4 * row] = meanDotProducts[row];
    rowStatistics[4 * row + 1] = originSquaredNorm - meanDotProducts[row];
    rowStatistics[4 * row + 2] = constantSquared + distance;
    rowStatistics[4 * row + 3] = constantSquared + Math.min(distance, maxDistance);
  });
  return { means, rowStatistics, meanSquaredNorm, constantSquared, originSquaredNorm };
}
