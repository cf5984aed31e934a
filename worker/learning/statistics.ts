import { sum } from '../contract/common/numbers.ts';
import type { Examples } from './examples.ts';

/** Calls `visit` for each class, with its rows. */
export function forEachClass(examples: Examples, visit: (label: number, rows: number[]) => void): void {
  const rowsByClass = Array.from({ length: examples.classCount }, (): number[] => []);
  examples.labels.forEach((label, row) => rowsByClass[label].push(row));
  rowsByClass.forEach((rows, label) => visit(label, rows));
}

/** Writes the sum and the sum of squares of each feature over `rows` into `sums`, interleaved. */
function sumRows({ starts, ends, columns, values }: Examples, rows: number[], sums: Float64Array): void {
  sums.fill(0);
  for (const row of rows) {
    for (let entry = starts[row], end = ends[row]; entry < end; entry++) {
      const index = 2 * columns[entry];
      const value = values[entry];
      sums[index] += value;
      sums[index + 1] += value * value;
    }
  }
}

/** The sums are integers, so the variance of a constant feature is exactly 0. */
function computeMoments(
  sums: Float64Array,
  size: number,
  means: Float64Array,
  variances: Float64Array,
): void {
  for (let feature = 0; feature < means.length; feature++) {
    const total = sums[2 * feature];
    variances[feature] = Math.max(0, size * sums[2 * feature + 1] - total * total) / (size * size);
    means[feature] = total / size;
  }
}

/** Calls `visit` for each class, with the mean and variance of every feature. The arrays are reused. */
export function forEachClassMoments(
  examples: Examples,
  visit: (label: number, size: number, means: Float64Array, variances: Float64Array) => void,
): void {
  const { width } = examples;
  const [sums, means, variances] = [2 * width, width, width].map((length) => new Float64Array(length));
  forEachClass(examples, (label, rows) => {
    sumRows(examples, rows, sums);
    computeMoments(sums, rows.length, means, variances);
    visit(label, rows.length, means, variances);
  });
}

export function computeFeatureMeans(
  { rows, width, starts, ends, columns, values }: Examples,
  rowWeights = new Float64Array(rows).fill(1),
): Float64Array {
  const sums = new Float64Array(width);
  for (let row = 0; row < rows; row++) {
    const weight = rowWeights[row];
    for (let entry = starts[row], end = ends[row]; entry < end; entry++)
      sums[columns[entry]] += weight * values[entry];
  }
  const total = sum(rowWeights);
  return sums.map((weighted) => weighted / total);
}

/**
 * Assigns a bin to each (feature, positive value) pair. Feature f has the bins [bins[f], bins[f + 1]), from
 * its highest value down to 1, so value v is in bin `bins[f + 1] - v`.
 */
export function computeValueBins({ rows, width, starts, ends, columns, values }: Examples): Uint32Array {
  const bins = new Uint32Array(width + 1);
  for (let row = 0; row < rows; row++) {
    for (let entry = starts[row], end = ends[row]; entry < end; entry++)
      if (values[entry] > bins[columns[entry] + 1]) bins[columns[entry] + 1] = values[entry];
  }
  for (let feature = 0; feature < width; feature++) bins[feature + 1] += bins[feature];
  return bins;
}
