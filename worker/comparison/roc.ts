import type { Roc } from '../contract/data/comparison.ts';
import { ROOT } from '../contract/data/taxonomy.ts';
import type { PairSet } from './pairs.ts';
import type { Levels } from '../statistics/correlation.ts';

/** A point is emitted each time the sum of the false and true positive rates grows by this amount. */
const CURVE_STEP = 0.005;

/**
 * The ROC for "same label", with near pairs first. Pairs with an unlabelled sequence are left out.
 * There is none unless both kinds of pair occur, at more than one distance.
 */
export function computeRoc(
  pairs: PairSet,
  { levels, count }: Levels,
  labels: Int32Array,
): Omit<Roc, 'rank'> | undefined {
  // Per level: the count of different-label pairs, then the count of same-label pairs.
  const pairCounts = new Uint32Array(2 * count);
  const { size, starts, partners } = pairs;
  for (let i = 0; i < size; i++) {
    const label = labels[i];
    if (label === ROOT) continue;
    const row = levels.subarray(starts[i], starts[i + 1]);
    const partnerLabels = partners
      ? Int32Array.from(partners.subarray(starts[i], starts[i + 1]), (j) => labels[j])
      : labels;
    for (let index = 0; index < row.length; index++) {
      const other = partnerLabels[index];
      if (other !== ROOT) pairCounts[2 * row[index] + (other === label ? 1 : 0)]++;
    }
  }
  const totals = [0, 0];
  pairCounts.forEach((pairCount, index) => (totals[index & 1] += pairCount));
  const [negatives, positives] = totals;
  if (!negatives || !positives) return undefined;

  const points: Roc['points'] = [[0, 0]];
  let falsePositives = 0,
    truePositives = 0,
    area = 0,
    lastRateSum = 0;
  for (let level = 0; level < count; level++) {
    const [different, same] = [pairCounts[2 * level], pairCounts[2 * level + 1]];
    if (different + same === negatives + positives) return undefined;
    area += different * (truePositives + same / 2);
    falsePositives += different;
    truePositives += same;
    const rateSum = falsePositives / negatives + truePositives / positives;
    if (rateSum - lastRateSum < CURVE_STEP) continue;
    points.push([falsePositives / negatives, truePositives / positives]);
    lastRateSum = rateSum;
  }
  if (lastRateSum < 2) points.push([1, 1]);
  return { auc: area / (negatives * positives), points };
}
