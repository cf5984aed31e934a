/** Naive reference implementations of the comparison algorithms. */

export function computeNaiveSmithWaterman(a: string, b: string, { match, mismatch, gapOpen, gapExtend }) {
  let previousRow = new Array(b.length + 1).fill(0);
  const verticalGaps = new Array(b.length + 1).fill(-1e9);
  let best = 0;
  for (const base of a) {
    const row = [0];
    const isUnambiguous = 'ACGT'.includes(base);
    let horizontalGap = -1e9;
    for (let j = 1; j <= b.length; j++) {
      verticalGaps[j] = Math.max(verticalGaps[j] - gapExtend, previousRow[j] - gapOpen);
      horizontalGap = Math.max(horizontalGap - gapExtend, row[j - 1] - gapOpen);
      row[j] = Math.max(
        0,
        previousRow[j - 1] + (isUnambiguous && base === b[j - 1] ? match : mismatch),
        verticalGaps[j],
        horizontalGap,
      );
      best = Math.max(best, row[j]);
    }
    previousRow = row;
  }
  return best;
}

/** Distances between all leaves, along the branches of a tree that `method` builds from a square matrix. */
export function computeNaiveTreeDistances(matrix: number[][], method: 'upgma' | 'nj') {
  const pathLengths = matrix.map((row) => row.map(() => 0));
  const d = matrix.map((row) => [...row]);
  const leafDepthsByCluster = matrix.map((_, leaf) => new Map([[leaf, 0]]));
  let activeClusters = [...matrix.keys()];
  while (activeClusters.length > 1) {
    const getDivergence = (i) =>
      method === 'nj' && activeClusters.length > 2
        ? activeClusters.reduce((sum, j) => sum + d[i][j], 0) / (activeClusters.length - 2)
        : 0;
    const pairs = activeClusters.flatMap((i) =>
      activeClusters.filter((j) => j > i).map((j) => [i, j, d[i][j] - getDivergence(i) - getDivergence(j)]),
    );
    const [a, b] = pairs.sort((x, y) => x[2] - y[2])[0];
    const [inA, inB] = [leafDepthsByCluster[a], leafDepthsByCluster[b]];
    const lengthA = (d[a][b] + getDivergence(a) - getDivergence(b)) / 2;
    for (const [leaves, length] of [
      [inA, lengthA],
      [inB, d[a][b] - lengthA],
    ] as const) {
      for (const [leaf, depth] of leaves)
        leaves.set(leaf, method === 'nj' ? depth + Math.max(0, length) : length);
    }
    for (const [i, x] of inA) for (const [j, y] of inB) pathLengths[i][j] = pathLengths[j][i] = x + y;
    activeClusters = activeClusters.filter((i) => i !== b);
    const pairDistance = d[a][b];
    for (const i of activeClusters.filter((i) => i !== a)) {
      d[a][i] = d[i][a] =
        method === 'nj'
          ? (d[a][i] + d[b][i] - pairDistance) / 2
          : (inA.size * d[a][i] + inB.size * d[b][i]) / (inA.size + inB.size);
    }
    leafDepthsByCluster[a] = new Map([...inA, ...inB]);
  }
  return pathLengths;
}
