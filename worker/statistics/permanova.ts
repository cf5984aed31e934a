/** Permutation tests on a distance matrix, with the statistics of vegan's adonis2 and betadisper. */
import { divideOrZero } from '../contract/common/format.ts';
import { sum } from '../contract/common/numbers.ts';
import { Random } from '../runtime/random.ts';
import { createSquareMatrix, type SquareMatrix } from './distances.ts';
import { centreWithinStrata, extendBasis, LinearModel, type Design } from './linear-model.ts';
import { computeDotProduct } from './vectors.ts';

export interface PermutationOptions {
  permutations: number;
  seed: number;
}

interface TermTest {
  df: number;
  residualDf: number;
  /** Infinite when the model explains all variation. */
  statistic: number;
  rSquared: number;
  p: number;
}

/** Relative differences below this value are floating-point summation error, and count as ties. */
const TIE_TOLERANCE = 1e-9;

/**
 * Returns a p value for each statistic that `computeStatistics` gives for an order of the observations.
 * Observations are permuted within their strata.
 */
function computePermutationP(
  observed: number[],
  computeStatistics: (order: Int32Array) => number[],
  strata: number[][],
  { permutations, seed }: PermutationOptions,
): number[] {
  const random = new Random(seed);
  const order = new Int32Array(sum(strata.map(({ length }) => length)));
  const extremeCounts = observed.map(() => 1);
  for (let permutation = 0; permutation < permutations; permutation++) {
    for (const stratum of strata) {
      random.shuffle(stratum.slice()).forEach((source, position) => (order[stratum[position]] = source));
    }
    computeStatistics(order).forEach((statistic, index) => {
      if (statistic >= observed[index] * (1 - TIE_TOLERANCE)) extremeCounts[index]++;
    });
  }
  return extremeCounts.map((count) => count / (permutations + 1));
}

export const squareDistances = ({ size, values }: SquareMatrix): SquareMatrix => ({
  size,
  values: values.map((distance) => distance * distance),
});

/** Returns the mean of `squares` over all pairs of one observation in `first` and one in `second`. */
function computeBlockMean({ size, values }: SquareMatrix, first: number[], second: number[]): number {
  let total = 0;
  for (const i of first) for (const j of second) total += values[i * size + j];
  return total / (first.length * second.length);
}

/** Returns the squared distances between the centroids of `clusters`, which are lists of observations. */
export function computeCentroidSquares(squares: SquareMatrix, clusters: number[][]): SquareMatrix {
  const variances = clusters.map((cluster) => computeBlockMean(squares, cluster, cluster) / 2);
  return createSquareMatrix(
    clusters.length,
    (i, j) => computeBlockMean(squares, clusters[i], clusters[j]) - variances[i] - variances[j],
  );
}

/** Returns the strict lower triangle of the projection matrix of the orthonormal `basis`. */
function createProjection(basis: Float64Array[], size: number): Float64Array {
  const triangle = new Float64Array((size * (size - 1)) / 2);
  for (const axis of basis) {
    for (let i = 0, pair = 0; i < size; i++)
      for (let j = 0; j < i; j++) triangle[pair++] += axis[i] * axis[j];
  }
  return triangle;
}

/**
 * PERMANOVA on squared distances, with each term tested after all the others (`by = "margin"`). Strata only
 * restrict the permutations. A term that the others determine has `df` 0.
 */
export function runPermanova(
  squares: SquareMatrix,
  { terms, strata }: Design,
  options: PermutationOptions,
): TermTest[] {
  const { size, values } = squares;
  const identity = Int32Array.from({ length: size }, (_, index) => index);
  const intercept = [[...identity]];
  const termBases = terms.map((term, index) =>
    extendBasis(term, intercept, extendBasis(terms.toSpliced(index, 1).flat(), intercept)),
  );
  const modelBasis = extendBasis(terms.flat(), intercept);
  const projections = (terms.length > 1 ? [...termBases, modelBasis] : termBases).map((basis) =>
    createProjection(basis, size),
  );
  const residualDf = size - 1 - modelBasis.length;
  const totalSumOfSquares = sum(values) / (2 * size);
  const permutedSquares = new Float64Array(projections[0].length);

  // For a centred projection H, the sum of squares tr(HG) of Gower's matrix G is −Σ H[i][j] d²[i][j], j < i.
  const computeSumsOfSquares = (order: Int32Array) => {
    for (let i = 0, pair = 0; i < size; i++) {
      const start = order[i] * size;
      for (let j = 0; j < i; j++) permutedSquares[pair++] = values[start + order[j]];
    }
    return projections.map((projection) => -computeDotProduct(projection, permutedSquares));
  };
  const toStatistics = (sums: number[]) => {
    const residual = totalSumOfSquares - sums.at(-1)!;
    const residualVariance = residual < TIE_TOLERANCE * totalSumOfSquares ? 0 : residual / residualDf;
    return termBases.map(({ length }, index) =>
      sums[index] > TIE_TOLERANCE * totalSumOfSquares ? sums[index] / length / residualVariance : 0,
    );
  };
  const observedSums = computeSumsOfSquares(identity);
  const observed = toStatistics(observedSums);
  const computeStatistics = (order: Int32Array) => toStatistics(computeSumsOfSquares(order));
  return computePermutationP(observed, computeStatistics, strata, options).map((p, index) => ({
    df: termBases[index].length,
    residualDf,
    statistic: observed[index],
    rSquared: Math.max(0, divideOrZero(observedSums[index], totalSumOfSquares)),
    p,
  }));
}

/**
 * Tests whether `groups` differ in their distances to the group centroid (PERMDISP), by permuting residuals.
 * `terms[0]` must encode `groups`; covariates are not used.
 */
export function runDispersionTest(
  squares: SquareMatrix,
  groups: number[][],
  { terms, strata }: Design,
  options: PermutationOptions,
): TermTest {
  const distances = new Float64Array(squares.size);
  for (const group of groups) {
    const variance = computeBlockMean(squares, group, group) / 2;
    // Without this correction, small groups lie closer to their centroids (vegan's bias.adjust).
    const scale = group.length / (group.length - 1);
    // A non-Euclidean distance can give a negative square.
    for (const i of group)
      distances[i] = Math.sqrt(scale * Math.max(0, computeBlockMean(squares, [i], group) - variance));
  }
  const model = new LinearModel({ terms: [terms[0]], strata: [groups.flat()] });
  const fit = model.fit(distances);
  const statistic = model.computeFStatistic(fit);
  const residuals = centreWithinStrata(distances, groups);
  const computeStatistics = (order: Int32Array) => [
    model.computeFStatistic(model.fit(residuals.map((_, index) => residuals[order[index]]))),
  ];
  return {
    df: model.termDf,
    residualDf: model.residualDf,
    statistic,
    rSquared: divideOrZero(fit.termSumOfSquares, fit.termSumOfSquares + fit.residualSumOfSquares),
    p: computePermutationP([statistic], computeStatistics, strata, options)[0],
  };
}
