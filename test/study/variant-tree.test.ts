import { expect, test } from 'vitest';
import { simulateCommunities, toFeatureTable } from '../../bench/generated/communities.ts';
import { computeTreeLayout } from '../../worker/comparison/tree.ts';
import { sum } from '../../worker/contract/common/numbers.ts';
import { Random } from '../../worker/runtime/random.ts';
import { fitLine } from '../../worker/statistics/correlation.ts';
import { computeStudyDiversity } from '../../worker/study/diversity.ts';
import { getVariantTree } from '../../worker/study/feature-table.ts';
import { computeSampleDistances } from '../../worker/study/sample-distances.ts';
import { buildVariantTree } from '../../worker/study/variant-tree.ts';
import { generateDna, mutate } from '../support/helpers.ts';

function generateVariants(count: number) {
  const random = new Random(1);
  const variants = [generateDna(random, 150)];
  while (variants.length < count)
    variants.push(mutate(random, variants[random.nextInt(variants.length)], 0.04));
  return variants;
}

/** Returns each branch's length and leaves. */
function listBranches(tree) {
  const { leafPositions, leafCounts } = computeTreeLayout(tree);
  const leaves = Array.from({ length: tree.children.length / 2 + 1 }, (_, leaf) => leaf);
  return Array.from(tree.lengths, (length, node) => ({
    length,
    leaves: new Set(
      leaves.filter(
        (leaf) =>
          leafPositions[leaf] - leafPositions[node] >= 0 &&
          leafPositions[leaf] - leafPositions[node] < leafCounts[node],
      ),
    ),
  }));
}

const computePathLength = (branches, a, b) =>
  sum(branches.map(({ length, leaves }) => (leaves.has(a) !== leaves.has(b) ? length : 0)));

test.each([2, 3, 40])('the tree of %i variants is rooted in the middle of its longest path', (count) => {
  const tree = buildVariantTree(generateVariants(count));
  const [branches, depths] = [listBranches(tree), [...computeTreeLayout(tree).depths.subarray(0, count)]];
  const longestPath = Math.max(
    ...depths.flatMap((_, a) => depths.map((_, b) => computePathLength(branches, a, b))),
  );
  expect(longestPath).toBeGreaterThan(0);
  expect(Math.max(...depths)).toBeCloseTo(longestPath / 2, 6);
});

test('a tree grafted from clusters has nearly the path lengths of the full tree', () => {
  const variants = generateVariants(300);
  const [full, grafted] = [undefined, 0].map((maxCells) => {
    const branches = listBranches(buildVariantTree(variants, maxCells));
    expect(branches.at(-1).leaves.size).toBe(300);
    return Float64Array.from({ length: 900 }, (_, pair) =>
      computePathLength(branches, pair % 300, (7 * pair + (pair >> 4)) % 300),
    );
  });
  expect(grafted).not.toEqual(full);
  expect(fitLine(full, grafted).correlation).toBeGreaterThan(0.95);
});

test('Faith’s PD and both UniFrac distances follow their definitions', () => {
  const communities = simulateCommunities(new Random(2), { sampleCount: 4, taxonCount: 30, depth: 60 });
  const { table, settings } = toFeatureTable(communities, { depth: 0 });
  table.sequences = generateVariants(30);
  const { tree, leafRows } = getVariantTree(table.sequences);
  const branches = listBranches(tree).map(({ length, leaves }) => {
    const [a, b] = [0, 1].map(
      (sample) =>
        sum([...leaves].map((leaf) => communities.counts[leafRows[leaf]][sample])) / table.depths[sample],
    );
    return { length, a, b };
  });
  const sumBranches = (getWeight) => sum(branches.map(({ length, a, b }) => length * getWeight(a, b)));
  const getDistance = (distance) => computeSampleDistances(table, { ...settings, distance }).matrix.values[1];
  expect(computeStudyDiversity(table, settings).samples[0].faith).toBeCloseTo(
    sumBranches((a) => a > 0),
    10,
  );
  expect(getDistance('unweighted-unifrac')).toBeCloseTo(
    sumBranches((a, b) => !a !== !b) / sumBranches((a, b) => a + b > 0),
    10,
  );
  expect(getDistance('weighted-unifrac')).toBeCloseTo(
    sumBranches((a, b) => Math.abs(a - b)) / sumBranches((a, b) => a + b),
    10,
  );
});
