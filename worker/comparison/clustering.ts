/** Builds trees from a lower-triangular distance matrix, which is overwritten. */
import { countPairs } from './pairs.ts';
import { BinaryTreeBuilder, type Tree } from './tree.ts';

/**
 * The active clusters, each with a row of the triangle. A merged cluster takes the lower of the two rows.
 * Half of a row's distances are stored column-wise, each a cache miss; copying them in dedicated loops lets
 * the CPU overlap those misses.
 */
class Clusters {
  /** Row indices of the active clusters, ascending. */
  rows: Int32Array;
  readonly builder: BinaryTreeBuilder;
  private readonly distances: Float32Array;
  private readonly nodes: Int32Array;
  /** Offset in the triangle of each element of `rows`. */
  private readonly starts: Int32Array;

  constructor(distances: Float32Array, size: number) {
    this.distances = distances;
    this.rows = Int32Array.from({ length: size }, (_, row) => row);
    this.nodes = this.rows.slice();
    this.starts = this.rows.map(countPairs);
    this.builder = new BinaryTreeBuilder(size);
  }

  /** Writes each cluster's distance from `row` to `output`, indexed by row; `output[row]` is 0. */
  readDistances(row: number, output: Float32Array): void {
    const { rows, starts, distances } = this;
    const rowPosition = rows.indexOf(row);
    for (let position = 0, start = starts[rowPosition]; position < rowPosition; position++)
      output[rows[position]] = distances[start + rows[position]];
    for (let position = rowPosition + 1; position < rows.length; position++)
      output[rows[position]] = distances[starts[position] + row];
    output[row] = 0;
  }

  /**
   * Merges row `b` into the lower row `a`. `mergedDistances` holds the new cluster's distances, indexed by
   * row.
   */
  mergeClusters(a: number, lengthA: number, b: number, lengthB: number, mergedDistances: Float32Array): void {
    const { nodes, starts, distances } = this;
    nodes[a] = this.builder.joinNodes(nodes[a], lengthA, nodes[b], lengthB);
    const removedPosition = this.rows.indexOf(b);
    starts.copyWithin(removedPosition, removedPosition + 1, this.rows.length);
    const rows = (this.rows = this.rows.copyWithin(removedPosition, removedPosition + 1).subarray(0, -1));
    const rowPosition = rows.indexOf(a);
    for (let position = 0, start = starts[rowPosition]; position < rowPosition; position++)
      distances[start + rows[position]] = mergedDistances[rows[position]];
    for (let position = rowPosition + 1; position < rows.length; position++)
      distances[starts[position] + a] = mergedDistances[rows[position]];
  }
}

/** Average linkage by the nearest-neighbour chain, in quadratic time. */
export function buildUpgmaTree(distances: Float32Array, size: number): Tree {
  const clusters = new Clusters(distances, size);
  const memberCounts = new Uint32Array(size).fill(1);
  const heights = new Float64Array(size);
  const [tipDistances, nearestDistances] = [new Float32Array(size), new Float32Array(size)];
  const chain: number[] = [];
  while (clusters.rows.length > 1) {
    const { rows } = clusters;
    if (chain.length === 0) chain.push(rows[0]);
    const tip = chain.at(-1)!;
    clusters.readDistances(tip, tipDistances);
    // Ties resolve to the previous chain element, which prevents cycles.
    const previous = chain.at(-2) ?? -1;
    let nearest = previous;
    let minimum = previous < 0 ? Infinity : tipDistances[previous];
    for (let position = 0; position < rows.length; position++) {
      if (tipDistances[rows[position]] >= minimum || rows[position] === tip) continue;
      nearest = rows[position];
      minimum = tipDistances[nearest];
    }
    if (nearest !== previous) {
      chain.push(nearest);
      continue;
    }
    chain.length -= 2;
    clusters.readDistances(nearest, nearestDistances);
    const weight = memberCounts[nearest] / (memberCounts[tip] + memberCounts[nearest]);
    for (let position = 0; position < rows.length; position++)
      tipDistances[rows[position]] +=
        weight * (nearestDistances[rows[position]] - tipDistances[rows[position]]);
    const [a, b] = [Math.min(tip, nearest), Math.max(tip, nearest)];
    clusters.mergeClusters(a, minimum / 2 - heights[a], b, minimum / 2 - heights[b], tipDistances);
    memberCounts[a] += memberCounts[b];
    heights[a] = minimum / 2;
  }
  return clusters.builder.tree;
}

/**
 * Saitou and Nei's neighbour joining, rooted at the last join. Each step joins the pair with the least
 * d(i, j) - u(i) - u(j), where u is a row's sum over (rows - 2). Each row keeps a lower bound on its least
 * d(i, j) - u(j), and is searched only if that could win. The tree is the same, in about quadratic time.
 */
export function buildNeighbourJoiningTree(distances: Float32Array, size: number): Tree {
  const clusters = new Clusters(distances, size);
  const sums = new Float64Array(size);
  for (let i = 0, pair = 0; i < size; i++) {
    for (let j = 0; j < i; j++, pair++) {
      sums[i] += distances[pair];
      sums[j] += distances[pair];
    }
  }
  const divergences = sums.map((sum) => sum / (size - 2));
  const bounds = new Float64Array(size).fill(-Infinity);

  /** Recomputes the exact bound of `row` and returns the lower row that attains it. */
  const findNearestRow = (row: number) => {
    const { rows } = clusters;
    const start = countPairs(row);
    let nearest = 0;
    let minimum = Infinity;
    for (let position = 0; rows[position] < row; position++) {
      const value = distances[start + rows[position]] - divergences[rows[position]];
      if (value >= minimum) continue;
      nearest = rows[position];
      minimum = value;
    }
    bounds[row] = minimum;
    return nearest;
  };

  const findBestPair = () => {
    const { rows } = clusters;
    const getCriterion = (row: number) => bounds[row] - divergences[row];
    let b = rows[1];
    for (let position = 2; position < rows.length; position++)
      if (getCriterion(rows[position]) < getCriterion(b)) b = rows[position];
    let a = findNearestRow(b);
    let minimum = getCriterion(b);
    for (let position = 1; position < rows.length; position++) {
      const row = rows[position];
      if (getCriterion(row) >= minimum) continue;
      const nearest = findNearestRow(row);
      if (getCriterion(row) < minimum) [a, b, minimum] = [nearest, row, getCriterion(row)];
    }
    return [a, b];
  };

  const [distancesFromA, distancesFromB, mergedDistances] = [0, 1, 2].map(() => new Float32Array(size));
  while (clusters.rows.length > 1) {
    const { rows } = clusters;
    const [a, b] = findBestPair();
    clusters.readDistances(a, distancesFromA);
    clusters.readDistances(b, distancesFromB);
    const pairDistance = distancesFromA[b];
    const lengthA = (pairDistance + (rows.length > 2 ? divergences[a] - divergences[b] : 0)) / 2;
    const divisor = Math.max(1, rows.length - 3);
    let maxDivergenceIncrease = -Infinity;
    let sum = 0;
    for (let position = 0; position < rows.length; position++) {
      const row = rows[position];
      if (row === a || row === b) continue;
      mergedDistances[row] = (distancesFromA[row] + distancesFromB[row] - pairDistance) / 2;
      sums[row] += mergedDistances[row] - distancesFromA[row] - distancesFromB[row];
      sum += mergedDistances[row];
      const divergence = sums[row] / divisor;
      if (divergence - divergences[row] > maxDivergenceIncrease)
        maxDivergenceIncrease = divergence - divergences[row];
      divergences[row] = divergence;
    }
    sums[a] = sum;
    divergences[a] = sum / divisor;
    for (let position = 0; position < rows.length; position++) {
      const row = rows[position];
      bounds[row] -= maxDivergenceIncrease;
      if (row > a && mergedDistances[row] - divergences[a] < bounds[row])
        bounds[row] = mergedDistances[row] - divergences[a];
    }
    bounds[a] = -Infinity;
    clusters.mergeClusters(a, lengthA, b, pairDistance - lengthA, mergedDistances);
  }
  return clusters.builder.tree;
}
