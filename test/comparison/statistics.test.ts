import { expect, test } from 'vitest';
import {
  createAllPairs,
  getPairIndex,
  samplePairs,
  selectPairValues,
} from '../../worker/comparison/pairs.ts';
import { computeRoc } from '../../worker/comparison/roc.ts';
import { buildScatter } from '../../worker/comparison/scatter.ts';
import { computeDoubledRanks, fitLine, computeLevels } from '../../worker/statistics/correlation.ts';
import { Random } from '../../worker/runtime/random.ts';

test.each([5, 1e9])(
  'AUC is the chance that a same-label pair is nearer, with distances under %i',
  (maxDistance) => {
    const random = new Random(maxDistance);
    const labels = Int32Array.from({ length: 25 }, () => random.nextInt(4));
    const pairs = createAllPairs(25);
    const distances = Uint32Array.from({ length: pairs.count }, () => random.nextInt(maxDistance));
    const [different, same] = [[], []];
    labels.forEach((a, i) =>
      labels
        .slice(0, i)
        .forEach((b, j) => a && b && (a === b ? same : different).push(distances[getPairIndex(i, j)])),
    );
    const concordances = same.flatMap((near) => different.map((far) => (1 + Math.sign(far - near)) / 2));
    const roc = computeRoc(pairs, computeLevels(distances), labels);
    expect(roc.auc).toBeCloseTo(
      concordances.reduce((sum, concordance) => sum + concordance) / concordances.length,
      12,
    );
    expect([roc.points[0], roc.points.at(-1)]).toEqual([
      [0, 0],
      [1, 1],
    ]);
  },
);

test('tied values get their mean rank', () => {
  expect([...computeDoubledRanks(computeLevels(Float64Array.of(0.5, 0.1, 0.5, 0.9)))]).toEqual([5, 2, 5, 8]);
});

test('a line is fitted, unless a side is constant', () => {
  expect(fitLine(Float64Array.of(1, 2, 3), Uint32Array.of(7, 5, 3))).toEqual({
    correlation: -1,
    line: { slope: -2, intercept: 9 },
  });
  expect(fitLine(Float64Array.of(0.1, 0.1, 0.1), Uint32Array.of(1, 2, 3))).toBeUndefined();
});

test('sampled pairs are distinct and approximately uniform', () => {
  const pairIndices = Uint32Array.from({ length: 15 }, (_, pair) => pair);
  const drawCounts = new Array(15).fill(0);
  const random = new Random(1);
  for (let round = 0; round < 3000; round++) {
    for (const pair of new Set(selectPairValues(samplePairs(6, 5, random), pairIndices))) drawCounts[pair]++;
  }
  expect(drawCounts.reduce((sum, count) => sum + count)).toBe(15_000);
  for (const count of drawCounts) expect(Math.abs(count - 1000)).toBeLessThan(100);
});

test('a density counts every pair, and each cell names a pair that lies in it', () => {
  const random = new Random(1);
  const pairs = createAllPairs(200);
  const x = Float64Array.from({ length: pairs.count }, () => random.nextFloat());
  const y = Uint32Array.from(x, (value) => 1000 * value + random.nextInt(200));
  const { points, cell } = buildScatter(pairs, x, y);
  expect(points.reduce((sum, point) => sum + point.pairs, 0)).toBe(pairs.count);
  for (const { a, b, dissimilarity, distance } of points) {
    expect(Math.abs(x[getPairIndex(a, b)] - dissimilarity)).toBeLessThan(0.501 * cell.dissimilarity);
    expect(Math.abs(y[getPairIndex(a, b)] - distance)).toBeLessThan(0.501 * cell.distance);
  }
});
