/** Two-sided rank tests, with the conventions of R's wilcox.test and kruskal.test. */
import { divideOrZero } from '../contract/common/format.ts';
import { sum } from '../contract/common/numbers.ts';
import { computeDoubledRanks, computeLevels } from './correlation.ts';
import { computeChiSquareP, computeNormalP } from './p-values.ts';

interface RankTest {
  statistic: number;
  effectSize: number;
  p: number;
}

/** From this sample size, or with ties, the normal approximation replaces the exact distribution. */
const MIN_APPROXIMATED_SIZE = 50;

function rankValues(values: number[]) {
  const levels = computeLevels(Float64Array.from(values));
  const ranks = Array.from(computeDoubledRanks(levels), (doubled) => doubled / 2);
  const meanRank = (values.length + 1) / 2;
  return {
    ranks,
    meanRank,
    sumOfSquares: sum(ranks.map((rank) => (rank - meanRank) ** 2)),
    hasTies: levels.count < values.length,
  };
}

/**
 * Counts the subsets of the ranks 1 to `rankCount` whose sum is at most `maxSum`. Element k of the result is
 * for subsets of k ranks.
 */
function countRankSubsets(rankCount: number, maxSubsetSize: number, maxSum: number): number[] {
  const counts = Array.from({ length: maxSubsetSize + 1 }, () => new Float64Array(maxSum + 1));
  counts[0][0] = 1;
  for (let rank = 1; rank <= rankCount; rank++) {
    for (let size = Math.min(rank, maxSubsetSize); size > 0; size--) {
      for (let total = rank; total <= maxSum; total++) counts[size][total] += counts[size - 1][total - rank];
    }
  }
  return counts.map(sum);
}

/** The normal approximation with continuity correction. */
const approximateP = (deviation: number, variance: number) =>
  computeNormalP(divideOrZero(Math.max(0, Math.abs(deviation) - 0.5), Math.sqrt(variance)));

/** Wilcoxon's rank-sum test. The effect size is Cliff's delta, positive if `first` tends to be higher. */
export function runRankSumTest(first: number[], second: number[]): RankTest {
  const [m, n] = [first.length, second.length];
  const { ranks, sumOfSquares, hasTies } = rankValues([...first, ...second]);
  const minRankSum = (m * (m + 1)) / 2;
  const statistic = sum(ranks.slice(0, m)) - minRankSum;
  const effectSize = (2 * statistic) / (m * n) - 1;
  if (hasTies || Math.max(m, n) >= MIN_APPROXIMATED_SIZE) {
    const variance = (m * n * sumOfSquares) / ((m + n) * (m + n - 1));
    return { statistic, effectSize, p: approximateP(statistic - (m * n) / 2, variance) };
  }
  const tailCount = countRankSubsets(m + n, m, minRankSum + Math.min(statistic, m * n - statistic))[m];
  const subsetCount = first.reduce((product, _, i) => (product * (n + i + 1)) / (i + 1), 1);
  return { statistic, effectSize, p: Math.min(1, (2 * tailCount) / subsetCount) };
}

/** Wilcoxon's signed-rank test. The effect size is the matched-pairs rank-biserial correlation. */
export function runSignedRankTest(differences: number[]): RankTest {
  const nonZero = differences.filter(Boolean);
  const n = nonZero.length;
  const { ranks, hasTies } = rankValues(nonZero.map(Math.abs));
  const rankSum = sum(ranks);
  const statistic = sum(ranks.filter((_, i) => nonZero[i] > 0));
  const effectSize = divideOrZero(2 * statistic - rankSum, rankSum);
  if (hasTies || n < differences.length || n >= MIN_APPROXIMATED_SIZE) {
    const variance = sum(ranks.map((rank) => rank * rank)) / 4;
    return { statistic, effectSize, p: approximateP(statistic - rankSum / 2, variance) };
  }
  const tailCount = sum(countRankSubsets(n, n, Math.min(statistic, rankSum - statistic)));
  return { statistic, effectSize, p: Math.min(1, (2 * tailCount) / 2 ** n) };
}

/** The Kruskal-Wallis test. The effect size is epsilon squared. */
export function runKruskalWallisTest(groups: number[][]): RankTest {
  const { ranks, meanRank, sumOfSquares } = rankValues(groups.flat());
  let [betweenSumOfSquares, start] = [0, 0];
  for (const { length } of groups) {
    betweenSumOfSquares += length * (sum(ranks.slice(start, start + length)) / length - meanRank) ** 2;
    start += length;
  }
  const effectSize = divideOrZero(betweenSumOfSquares, sumOfSquares);
  const statistic = (ranks.length - 1) * effectSize;
  return { statistic, effectSize, p: computeChiSquareP(statistic, groups.length - 1) };
}
