import { expect, test } from 'vitest';
import { buildNeighbourJoiningTree, buildUpgmaTree } from '../../worker/comparison/clustering.ts';
import { buildHeatmap } from '../../worker/comparison/heatmap.ts';
import { findNearestNeighbours, getNeighbours } from '../../worker/comparison/nearest.ts';
import { computeTreeLayout, formatNewick } from '../../worker/comparison/tree.ts';
import { sum } from '../../worker/contract/common/numbers.ts';
import { Random } from '../../worker/runtime/random.ts';
import { computeNaiveTreeDistances } from './oracles.ts';

function generateDistanceMatrix(seed: number, size: number) {
  const random = new Random(seed);
  const points = Array.from({ length: size }, () => Array.from({ length: 6 }, () => random.nextFloat() ** 3));
  return points.map((a) =>
    points.map((b) => a.reduce((sum, value, axis) => sum + Math.abs(value - b[axis]), 0)),
  );
}

const toLowerTriangle = (matrix) => matrix.flatMap((row, i) => row.slice(0, i));

test.each([
  ['upgma', buildUpgmaTree],
  ['nj', buildNeighbourJoiningTree],
] as const)('%s gives the tree that the textbook algorithm does', (method, buildTree) => {
  for (let seed = 0; seed < 25; seed++) {
    const size = 3 + 2 * seed;
    const matrix = generateDistanceMatrix(seed, size);
    const tree = buildTree(Float32Array.from(toLowerTriangle(matrix)), size);
    const { leafPositions, leafCounts, depths } = computeTreeLayout(tree);
    const containsLeaf = (node, leaf) =>
      leafPositions[leaf] >= leafPositions[node] &&
      leafPositions[leaf] < leafPositions[node] + leafCounts[node];
    const getPathLength = (i, j) =>
      depths[i] + depths[j] - 2 * depths.find((_, node) => containsLeaf(node, i) && containsLeaf(node, j));
    const errors = computeNaiveTreeDistances(matrix, method).flatMap((row, i) =>
      row.map((value, j) => Math.abs(value - getPathLength(i, j))),
    );
    expect(Math.max(...errors), `seed ${seed}`).toBeLessThan(1e-5);
  }
});

test('Newick tips are never quoted, stay distinct, and carry their labels', () => {
  const tree = buildUpgmaTree(Float32Array.of(2, 6, 6), 3);
  expect(formatNewick(tree, ['=a', 'c:1', 'c_1'], ['[Eubacterium] rectale', '', 'Bacillus'])).toBe(
    '((_=a[&label="Eubacterium rectale"]:1,c_1.2:1):2,c_1[&label="Bacillus"]:3);\n',
  );
});

test.each([7, 230])('a heatmap of %i sequences keeps the sum of their distances', (size) => {
  const triangle = Float64Array.from(toLowerTriangle(generateDistanceMatrix(1, size)));
  const { rows, cells } = buildHeatmap(buildUpgmaTree(Float32Array.from(triangle), size), triangle);
  const weighted = cells.flatMap((row, y) =>
    row.map((mean, x) => mean * rows[y].count * (rows[x].count - Number(x === y))),
  );
  expect(rows).toHaveLength(Math.min(size, 100));
  expect(sum(weighted) / sum(triangle)).toBeCloseTo(2, 5);
});

test.each([3, 45])('the nearest of %i sequences are those that sorting finds', (size) => {
  const matrix = generateDistanceMatrix(2, size).map((row) => row.map((value) => Math.round(10 * value)));
  const nearest = findNearestNeighbours(Uint32Array.from(toLowerTriangle(matrix)), size);
  matrix.forEach((row, i) => {
    const others = row.map((distance, sequence) => ({ sequence, distance })).filter((_, j) => j !== i);
    expect(getNeighbours(nearest, size, i)).toEqual(
      others.sort((a, b) => a.distance - b.distance).slice(0, 20),
    );
  });
});
