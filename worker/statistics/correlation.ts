import { getRange } from '../contract/common/numbers.ts';

export type Values = Uint32Array | Float64Array;

/** Integers below `count` with the same order and ties as the original values. */
export interface Levels {
  levels: Uint32Array;
  count: number;
}

/** Distances between genes are already small integers, and are then used directly, without sorting. */
export function computeLevels(values: Values): Levels {
  if (values instanceof Uint32Array) {
    const [, maximum] = getRange(values);
    if (maximum < values.length) return { levels: values, count: maximum + 1 };
  }
  const sorted = values.slice().sort();
  let count = 0;
  for (let i = 0; i < sorted.length; i++)
    if (i === 0 || sorted[i] !== sorted[count - 1]) sorted[count++] = sorted[i];
  const levels = new Uint32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    let low = 0;
    for (let high = count - 1; low < high;) {
      const middle = (low + high) >>> 1;
      if (sorted[middle] < values[i]) low = middle + 1;
      else high = middle;
    }
    levels[i] = low;
  }
  return { levels, count };
}

/** Returns twice the rank of each value, with ties averaged. Doubling keeps the ranks integral. */
export function computeDoubledRanks({ levels, count }: Levels): Uint32Array {
  const ranks = new Uint32Array(count);
  for (let i = 0; i < levels.length; i++) ranks[levels[i]]++;
  for (let level = 0, lowerCount = 0; level < count; level++) {
    const tiedCount = ranks[level];
    ranks[level] = 2 * lowerCount + tiedCount + 1;
    lowerCount += tiedCount;
  }
  return levels.map((level) => ranks[level]);
}

export function computeMean(values: Values): number {
  // Summing differences from the first value makes the mean of equal values exact.
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i] - values[0];
  return values[0] + sum / values.length;
}

/** Pearson's correlation and the least-squares line of y on x, unless either is constant. */
export function fitLine(x: Values, y: Values) {
  const [meanX, meanY] = [computeMean(x), computeMean(y)];
  let xx = 0,
    xy = 0,
    yy = 0;
  for (let i = 0; i < x.length; i++) {
    xx += (x[i] - meanX) * (x[i] - meanX);
    xy += (x[i] - meanX) * (y[i] - meanY);
    yy += (y[i] - meanY) * (y[i] - meanY);
  }
  if (xx === 0 || yy === 0) return undefined;
  const slope = xy / xx;
  return {
    correlation: Math.max(-1, Math.min(1, xy / Math.sqrt(xx * yy))),
    line: { slope, intercept: meanY - slope * meanX },
  };
}
