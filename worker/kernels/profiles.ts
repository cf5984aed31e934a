/**
 * Work on a matrix of 16-bit counts, each under 2^15, with one row for each sequence.
 * `stride` is a row's length in bytes: a multiple of 16, and not 0. Rows come in fours.
 */
import { sumLanes } from './learning/lanes';

function sumIntegerLanes(lanes: v128): i32 {
  return (
    i32x4.extract_lane(lanes, 0) +
    i32x4.extract_lane(lanes, 1) +
    i32x4.extract_lane(lanes, 2) +
    i32x4.extract_lane(lanes, 3)
  );
}

/** Rows kept in the L2 cache while four rows at a time, in L1, are compared with them. */
const CHUNK_ROWS: usize = 32;

/** Stores the sum of element-wise minima of `other` with each of four rows. */
function computeFourOverlaps(
  other: usize,
  row0: usize,
  stride: usize,
  runBytes: usize,
  out: usize,
  outStride: usize,
): void {
  const row1 = row0 + stride;
  const row2 = row1 + stride;
  const row3 = row2 + stride;
  const zero = i32x4.splat(0);
  let sum0 = zero,
    sum1 = zero,
    sum2 = zero,
    sum3 = zero;
  for (let offset: usize = 0; offset < stride;) {
    const end = min(stride, offset + runBytes);
    let part0 = zero,
      part1 = zero,
      part2 = zero,
      part3 = zero;
    do {
      const counts = v128.load(other + offset);
      part0 = i16x8.add(part0, i16x8.min_s(counts, v128.load(row0 + offset)));
      part1 = i16x8.add(part1, i16x8.min_s(counts, v128.load(row1 + offset)));
      part2 = i16x8.add(part2, i16x8.min_s(counts, v128.load(row2 + offset)));
      part3 = i16x8.add(part3, i16x8.min_s(counts, v128.load(row3 + offset)));
      offset += 16;
    } while (offset < end);
    sum0 = i32x4.add(sum0, i32x4.extadd_pairwise_i16x8_u(part0));
    sum1 = i32x4.add(sum1, i32x4.extadd_pairwise_i16x8_u(part1));
    sum2 = i32x4.add(sum2, i32x4.extadd_pairwise_i16x8_u(part2));
    sum3 = i32x4.add(sum3, i32x4.extadd_pairwise_i16x8_u(part3));
  }
  store<i32>(out, sumIntegerLanes(sum0));
  store<i32>(out + outStride, sumIntegerLanes(sum1));
  store<i32>(out + 2 * outStride, sumIntegerLanes(sum2));
  store<i32>(out + 3 * outStride, sumIntegerLanes(sum3));
}

/**
 * Fills an integer table at `out`: `count` rows starting at `first`, against every row up to the last of
 * them. `maxCount` determines how many values can be summed in 16 bits.
 */
export function computeOverlaps(
  matrix: usize,
  stride: usize,
  maxCount: usize,
  first: usize,
  count: usize,
  out: usize,
): void {
  const runBytes = (<usize>65535 / maxCount) << 4;
  const width = first + count;
  for (let chunk: usize = 0; chunk < width; chunk += CHUNK_ROWS) {
    for (let row: usize = 0; row < count; row += 4) {
      for (let other = chunk; other < min(width, chunk + CHUNK_ROWS); other++) {
        computeFourOverlaps(
          matrix + other * stride,
          matrix + (first + row) * stride,
          stride,
          runBytes,
          out + 4 * (row * width + other),
          4 * width,
        );
      }
    }
  }
}

// Both products subtract the first row as the origin. This is exact, and prevents the counts common to all
// sequences from cancelling their differences in 32-bit floats. Counts are converted in the high half of each
// lane, which is cheaper than widening and scales each by 2^16.

const UNSCALE: f32 = 1.0 / 65536;

function convertEvenLanes(counts: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.shl(counts, 16));
}

function convertOddLanes(counts: v128, highHalfMask: v128): v128 {
  return f32x4.convert_i32x4_s(v128.and(counts, highHalfMask));
}

function computeWeightedSum(a: v128, weightA: v128, b: v128, weightB: v128): v128 {
  return f32x4.add(f32x4.mul(a, weightA), f32x4.mul(b, weightB));
}

/** Adds the rows, each times its weight, to `sums`: for every eight columns, the even ones and then the odd. */
export function addRows(matrix: usize, stride: usize, rowCount: usize, weights: usize, sums: usize): void {
  const highMask = i32x4.splat(-65536);
  for (let row: usize = 0; row < rowCount; row += 4) {
    const row0 = matrix + row * stride;
    const row1 = row0 + stride;
    const row2 = row1 + stride;
    const row3 = row2 + stride;
    const weight0 = f32x4.splat(load<f32>(weights + 4 * row) * UNSCALE);
    const weight1 = f32x4.splat(load<f32>(weights + 4 * row, 4) * UNSCALE);
    const weight2 = f32x4.splat(load<f32>(weights + 4 * row, 8) * UNSCALE);
    const weight3 = f32x4.splat(load<f32>(weights + 4 * row, 12) * UNSCALE);
    let offset: usize = 0;
    do {
      const origin = v128.load(matrix + offset);
      const a = i16x8.sub(v128.load(row0 + offset), origin);
      const b = i16x8.sub(v128.load(row1 + offset), origin);
      const c = i16x8.sub(v128.load(row2 + offset), origin);
      const d = i16x8.sub(v128.load(row3 + offset), origin);
      const even = f32x4.add(
        computeWeightedSum(convertEvenLanes(a), weight0, convertEvenLanes(b), weight1),
        computeWeightedSum(convertEvenLanes(c), weight2, convertEvenLanes(d), weight3),
      );
      const odd = f32x4.add(
        computeWeightedSum(convertOddLanes(a, highMask), weight0, convertOddLanes(b, highMask), weight1),
        computeWeightedSum(convertOddLanes(c, highMask), weight2, convertOddLanes(d, highMask), weight3),
      );
      const sum = sums + 2 * offset;
      v128.store(sum, f32x4.add(v128.load(sum), even));
      v128.store(sum, f32x4.add(v128.load(sum, 16), odd), 16);
      offset += 16;
    } while (offset < stride);
  }
}

/** Stores each row's inner product with `sums`. */
export function dotRows(matrix: usize, stride: usize, rowCount: usize, sums: usize, products: usize): void {
  const highMask = i32x4.splat(-65536);
  for (let row: usize = 0; row < rowCount; row += 4) {
    const row0 = matrix + row * stride;
    const row1 = row0 + stride;
    const row2 = row1 + stride;
    const row3 = row2 + stride;
    let sum0 = f32x4.splat(0),
      sum1 = sum0,
      sum2 = sum0,
      sum3 = sum0;
    let offset: usize = 0;
    do {
      const origin = v128.load(matrix + offset);
      const even = v128.load(sums + 2 * offset);
      const odd = v128.load(sums + 2 * offset, 16);
      const a = i16x8.sub(v128.load(row0 + offset), origin);
      const b = i16x8.sub(v128.load(row1 + offset), origin);
      const c = i16x8.sub(v128.load(row2 + offset), origin);
      const d = i16x8.sub(v128.load(row3 + offset), origin);
      sum0 = f32x4.add(
        sum0,
        computeWeightedSum(convertEvenLanes(a), even, convertOddLanes(a, highMask), odd),
      );
      sum1 = f32x4.add(
        sum1,
        computeWeightedSum(convertEvenLanes(b), even, convertOddLanes(b, highMask), odd),
      );
      sum2 = f32x4.add(
        sum2,
        computeWeightedSum(convertEvenLanes(c), even, convertOddLanes(c, highMask), odd),
      );
      sum3 = f32x4.add(
        sum3,
        computeWeightedSum(convertEvenLanes(d), even, convertOddLanes(d, highMask), odd),
      );
      offset += 16;
    } while (offset < stride);
    store<f32>(products + 4 * row, sumLanes(sum0) * UNSCALE);
    store<f32>(products + 4 * row, sumLanes(sum1) * UNSCALE, 4);
    store<f32>(products + 4 * row, sumLanes(sum2) * UNSCALE, 8);
    store<f32>(products + 4 * row, sumLanes(sum3) * UNSCALE, 12);
  }
}
