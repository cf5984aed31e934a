import { describe, expect, test } from 'vitest';
import { sum } from '../../worker/contract/common/numbers.ts';
import { Random } from '../../worker/runtime/random.ts';
import { adjustPValues } from '../../worker/statistics/p-values.ts';
import {
  runKruskalWallisTest,
  runRankSumTest,
  runSignedRankTest,
} from '../../worker/statistics/rank-tests.ts';
import {
  computeExpectedRichness,
  computeExpectedShannon,
  computeExpectedSimpson,
  subsampleCounts,
} from '../../worker/statistics/rarefaction.ts';

describe('R 4.2 gives the same', () => {
  test.each([
    ['exact rank-sum', () => runRankSumTest([1, 3, 4, 8, 10], [2, 6, 7, 9, 12, 11, 14]), 9, 0.20202020202],
    ['tied rank-sum', () => runRankSumTest([1, 2, 2, 5, 7], [2, 6, 7, 9, 9, 11]), 4.5, 0.064146618734],
    ['exact signed-rank', () => runSignedRankTest([1.5, -0.5, 2, 3.5, 4, -1, 6]), 25, 0.078125],
    ['tied signed-rank', () => runSignedRankTest([1, -1, 2, 0, 4, 4, 6]), 19.5, 0.073139799659],
    [
      'Kruskal-Wallis',
      () =>
        runKruskalWallisTest([
          [1, 2, 2, 5],
          [2, 6, 7],
          [9, 9, 11],
        ]),
      6.95625,
      0.030865229116,
    ],
  ])('%s test', (_, runTest, statistic, p) => {
    expect(runTest()).toMatchObject({ statistic: expect.closeTo(statistic, 9), p: expect.closeTo(p, 9) });
  });

  test('Benjamini-Hochberg q values', () => {
    expect(adjustPValues([0.01, 0.04, 0.03, 0.5, 0.002])).toEqual(
      [0.025, 0.05, 0.05, 0.5, 0.01].map((q) => expect.closeTo(q, 12)),
    );
  });

  test('rarefied richness', () => {
    expect(computeExpectedRichness([900, 2000, 1500, 70], [1, 10, 100, 1000])).toEqual(
      [1, 3.02151584454, 3.797349458, 3.9999999829].map((value) => expect.closeTo(value, 8)),
    );
  });
});

test('constant values give p = 1 and no effect', () => {
  for (const result of [
    runRankSumTest([2, 2, 2], [2, 2, 2]),
    runSignedRankTest([0, 0, 0]),
    runKruskalWallisTest([[1], [1], [1]]),
  ])
    expect(result).toMatchObject({ p: 1, effectSize: 0 });
});

test.each([1, 4, 9, 12])('expected indices at depth %i are the means over all subsamples', (depth) => {
  const counts = [6, 3, 2, 1];
  const reads = counts.flatMap((count, taxon) => Array(count).fill(taxon));
  const subsamples = Array.from({ length: 2 ** 12 }, (_, mask) =>
    reads.filter((_, read) => (mask >> read) & 1),
  )
    .filter(({ length }) => length === depth)
    .map((drawn) => Array.from(Map.groupBy(drawn, Number).values(), ({ length }) => length / depth));
  const getMean = (getTerm) =>
    sum(subsamples.map((fractions) => sum(fractions.map(getTerm)))) / subsamples.length;
  expect(computeExpectedRichness(counts, [depth])[0]).toBeCloseTo(
    getMean(() => 1),
    10,
  );
  expect(computeExpectedShannon(counts, depth)).toBeCloseTo(
    getMean((p) => -p * Math.log(p)),
    10,
  );
  expect(computeExpectedSimpson(counts, depth)).toBeCloseTo(
    getMean((p) => p * (1 - p)),
    10,
  );
});

test('subsamples have the exact depth, and hypergeometric means and variances', () => {
  const [counts, random] = [[70_000, 1, 25_000, 4_999], new Random(1)];
  const draws = Array.from({ length: 4000 }, () => subsampleCounts(counts, 20_000, random));
  expect(new Set(draws.map(sum))).toEqual(new Set([20_000]));
  counts.forEach((count, taxon) => {
    const [mean, variance] = [count / 5, (count / 5) * (1 - count / 1e5) * 0.8];
    const deviations = draws.map((drawn) => (drawn[taxon] - mean) / Math.sqrt(variance));
    expect(Math.abs(sum(deviations) / 4000)).toBeLessThan(0.06);
    expect(Math.abs(sum(deviations.map((z) => z * z)) / 4000 - 1)).toBeLessThan(0.1);
  });
});
