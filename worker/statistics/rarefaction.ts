/** Subsampling of reads without replacement. Every element of `counts` must be positive. */
import { sum } from '../contract/common/numbers.ts';
import type { Random } from '../runtime/random.ts';

const LOG_FACTORIAL_TABLE = new Float64Array(256);
for (let n = 2; n < LOG_FACTORIAL_TABLE.length; n++)
  LOG_FACTORIAL_TABLE[n] = LOG_FACTORIAL_TABLE[n - 1] + Math.log(n);

/** Beyond the table, Stirling's series is exact to double precision. */
function computeLogFactorial(n: number): number {
  if (n < LOG_FACTORIAL_TABLE.length) return LOG_FACTORIAL_TABLE[n];
  return (n + 0.5) * Math.log(n) - n + Math.log(2 * Math.PI) / 2 + 1 / (12 * n) - 1 / (360 * n * n * n);
}

const computeLogBinomial = (n: number, k: number) =>
  computeLogFactorial(n) - computeLogFactorial(k) - computeLogFactorial(n - k);

/** Returns a function for the probability that `depth` of `total` reads include one of `count` given reads. */
export function createDetectionFunction(total: number, depth: number): (count: number) => number {
  const logDraws = computeLogFactorial(total) - computeLogFactorial(total - depth);
  return (count) => {
    const others = total - count;
    if (others < depth) return 1;
    return 1 - Math.exp(computeLogFactorial(others) - computeLogFactorial(others - depth) - logDraws);
  };
}

const NEGLIGIBLE_PROBABILITY = 1e-15;

/**
 * Calls `visit` with each hypergeometric outcome and its probability, alternating outwards from the mode,
 * until `visit` returns true or the probabilities are negligible. The cost is a few standard deviations.
 */
function visitOutcomes(
  total: number,
  count: number,
  depth: number,
  visit: (drawn: number, probability: number) => boolean | void,
): void {
  const mode = Math.floor(((depth + 1) * (count + 1)) / (total + 2));
  const spare = total - count - depth;
  let upperProbability = Math.exp(
    computeLogBinomial(count, mode) +
      computeLogBinomial(total - count, depth - mode) -
      computeLogBinomial(total, depth),
  );
  let lowerProbability = upperProbability;
  if (visit(mode, upperProbability)) return;
  for (let step = 0; upperProbability + lowerProbability > NEGLIGIBLE_PROBABILITY; step++) {
    const upper = mode + step;
    const lower = mode - step;
    upperProbability *= ((count - upper) * (depth - upper)) / ((upper + 1) * (spare + upper + 1));
    lowerProbability *= (lower * (spare + lower)) / ((count - lower + 1) * (depth - lower + 1));
    if (upperProbability > 0 && visit(upper + 1, upperProbability)) return;
    if (lowerProbability > 0 && visit(lower - 1, lowerProbability)) return;
  }
}

/** Features with equal counts have equal expectations, so each distinct count is evaluated once. */
function countFeaturesByAbundance(counts: number[]): [count: number, featureCount: number][] {
  const featureCounts = new Map<number, number>();
  for (const count of counts) featureCounts.set(count, (featureCounts.get(count) ?? 0) + 1);
  return [...featureCounts];
}

/** Returns Hurlbert's expected number of features at each of `depths`. */
export function computeExpectedRichness(counts: number[], depths: number[]): number[] {
  const total = sum(counts);
  const abundanceClasses = countFeaturesByAbundance(counts);
  return depths.map((depth) => {
    const getProbability = createDetectionFunction(total, depth);
    let richness = 0;
    for (const [count, featureCount] of abundanceClasses) richness += featureCount * getProbability(count);
    return richness;
  });
}

/** Returns the mean of −Σ p ln p over all subsamples of `depth` reads. */
export function computeExpectedShannon(counts: number[], depth: number): number {
  const total = sum(counts);
  let shannon = 0;
  for (const [count, featureCount] of countFeaturesByAbundance(counts)) {
    visitOutcomes(total, count, depth, (drawn, probability) => {
      if (drawn) shannon += featureCount * probability * (drawn / depth) * Math.log(depth / drawn);
    });
  }
  return shannon;
}

/** Returns the mean of 1 − Σ p² over all subsamples of `depth` reads. */
export function computeExpectedSimpson(counts: number[], depth: number): number {
  const total = sum(counts);
  const unlikePairCount = sum(counts.map((count) => count * (total - count)));
  return unlikePairCount && (unlikePairCount / (total * (total - 1))) * (1 - 1 / depth);
}

/** Returns the counts of one random subsample of `depth` reads, in time independent of `depth`. */
export function subsampleCounts(counts: number[], depth: number, random: Random): number[] {
  let [remainingTotal, remainingDepth] = [sum(counts), depth];
  return counts.map((count) => {
    let [quantile, result] = [random.nextFloat(), 0];
    visitOutcomes(remainingTotal, count, remainingDepth, (drawn, probability) => {
      result = drawn;
      return (quantile -= probability) < 0;
    });
    remainingTotal -= count;
    remainingDepth -= result;
    return result;
  });
}
