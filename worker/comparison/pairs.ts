import type { Random } from '../runtime/random.ts';

/**
 * Pairs (i, j) with j < i, in order of i and then j. Those of sequence i have the numbers from starts[i]
 * up to starts[i + 1]. A set of all pairs lists no partners, and its values form a lower triangle.
 */
export interface PairSet {
  size: number;
  count: number;
  starts: Uint32Array;
  partners?: Uint16Array;
}

/**
 * Returns the number of pairs among `size` sequences, which is also the offset of row `size` in a triangle.
 */
export const countPairs = (size: number) => (size * (size - 1)) / 2;

/** Returns the triangle index of the distinct sequences `a` and `b`. */
export const getPairIndex = (a: number, b: number) => (a > b ? countPairs(a) + b : countPairs(b) + a);

export function getPartner({ starts, partners }: PairSet, i: number, pair: number): number {
  return partners ? partners[pair] : pair - starts[i];
}

export function createAllPairs(size: number): PairSet {
  const starts = Uint32Array.from({ length: size + 1 }, (_, i) => countPairs(i));
  return { size, count: starts[size], starts };
}

/** Samples `count` distinct pairs uniformly. */
export function samplePairs(size: number, count: number, random: Random): PairSet {
  const starts = new Uint32Array(size + 1);
  const partners = new Uint16Array(count);
  let remainingPairs = countPairs(size);
  let selectedCount = 0;
  // One random draw determines each run of skipped pairs (Vitter's algorithm A).
  let draw = random.nextFloat();
  let skipProbability = 1;
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i && selectedCount < count; j++, remainingPairs--) {
      skipProbability *= 1 - (count - selectedCount) / remainingPairs;
      if (skipProbability > draw) continue;
      partners[selectedCount++] = j;
      draw = random.nextFloat();
      skipProbability = 1;
    }
    starts[i + 1] = selectedCount;
  }
  return { size, count, starts, partners };
}

/** Returns the values of `triangle` for the pairs of the set. */
export function selectPairValues(
  { size, count, starts, partners }: PairSet,
  triangle: Uint32Array,
): Uint32Array {
  if (!partners) return triangle;
  const values = new Uint32Array(count);
  for (let i = 0; i < size; i++) {
    for (let pair = starts[i]; pair < starts[i + 1]; pair++)
      values[pair] = triangle[getPairIndex(i, partners[pair])];
  }
  return values;
}
