import type { Heatmap } from '../contract/data/comparison.ts';
import { divideOrZero } from '../contract/common/format.ts';
import type { Values } from '../statistics/correlation.ts';
import { computeTreeLayout, countLeaves, type Tree } from './tree.ts';

const MAX_ROWS = 100;
/** Tree nodes that span fewer heatmap rows than this are not drawn. */
const MIN_NODE_SPAN_ROWS = 0.5;

/**
 * Orders a distance triangle by the leaves of `tree` and averages it into at most `MAX_ROWS` rows and
 * columns.
 */
export function buildHeatmap(tree: Tree, distances: Values): Heatmap {
  const size = countLeaves(tree);
  const { leafPositions, leafCounts, depths } = computeTreeLayout(tree);
  const rowCount = Math.min(size, MAX_ROWS);
  const rowByLeaf = leafPositions
    .subarray(0, size)
    .map((leafPosition) => Math.floor((leafPosition * rowCount) / size));
  const rows = Array.from({ length: rowCount }, () => ({ sequence: 0, count: 0 }));
  const sums = new Float64Array(rowCount * rowCount);
  for (let i = 0, pair = 0; i < size; i++) {
    const row = rows[rowByLeaf[i]];
    if (row.count++ === 0 || leafPositions[i] < leafPositions[row.sequence]) row.sequence = i;
    for (let j = 0, start = rowByLeaf[i] * rowCount; j < i; j++)
      sums[start + rowByLeaf[j]] += distances[pair++];
  }
  const cells = rows.map(({ count }, y) =>
    rows.map((other, x) => {
      const mean = divideOrZero(
        sums[y * rowCount + x] + sums[x * rowCount + y],
        count * (other.count - Number(x === y)),
      );
      return Number(mean.toPrecision(7));
    }),
  );

  const nodeCentres = Array.from(
    leafPositions.subarray(0, size),
    (leafPosition) => ((leafPosition + 0.5) * rowCount) / size - 0.5,
  );
  const forks: Heatmap['forks'] = [];
  for (let node = size; node < depths.length; node++) {
    const [a, b] = tree.children.subarray(2 * (node - size));
    nodeCentres.push((nodeCentres[a] + nodeCentres[b]) / 2);
    if ((leafCounts[node] * rowCount) / size >= MIN_NODE_SPAN_ROWS)
      forks.push([depths[node], nodeCentres[a], depths[a], nodeCentres[b], depths[b]]);
  }
  return { rows, cells, forks };
}
