import { countPairs } from './pairs.ts';
import { loadProfileKernel, type Profiles } from './profiles.ts';

/** Rows that share one pass over all earlier rows. */
export const BLOCK_ROWS = 32;

/**
 * Fills one block of triangle rows using |a - b| = a + b - 2 min(a, b), so a feature contributes only to
 * pairs in which both counts are non-zero. `table` is a scratch buffer.
 */
export function fillManhattanBlock(
  profiles: Profiles,
  firstRow: number,
  table: Uint32Array,
  triangle: Uint32Array,
): void {
  const { size, common, stride, maxCount, totals, byRow, byColumn } = profiles;
  const rowCount = Math.min(BLOCK_ROWS, common.length / stride - firstRow);
  const width = firstRow + rowCount;
  loadProfileKernel(profiles).computeOverlaps(
    common.byteOffset,
    2 * stride,
    maxCount,
    firstRow,
    rowCount,
    table.byteOffset,
  );
  const { starts, indices, counts } = byColumn;
  for (let i = firstRow; i < Math.min(size, width); i++) {
    const overlaps = table.subarray((i - firstRow) * width);
    for (let entry = byRow.starts[i]; entry < byRow.starts[i + 1]; entry++) {
      const rowValue = byRow.counts[entry];
      for (let offset = starts[byRow.indices[entry]]; indices[offset] < i; offset++) {
        overlaps[indices[offset]] += Math.min(rowValue, counts[offset]);
      }
    }
    for (let j = 0, start = countPairs(i); j < i; j++)
      triangle[start + j] = totals[i] + totals[j] - 2 * overlaps[j];
  }
}
