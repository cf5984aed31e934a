import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { Random } from '../runtime/random.ts';
import { addScaled, computeDotProduct, orthonormalise } from './vectors.ts';

/** Writes the product of a symmetric matrix and `vector` to `product`, which starts as zeros. */
export type SymmetricOperator = (vector: Float64Array, product: Float64Array) => void;

interface Eigenpair {
  value: number;
  /** Unit length, with the sign chosen so that the entry of largest magnitude is positive. */
  vector: Float64Array;
}

const MIN_STEPS = 16;
const MAX_STEPS = 240;
/** A residual below this fraction of the matrix norm is rounding error (Lanczos breakdown). */
const BREAKDOWN_TOLERANCE = 1e-12;

/** The largest eigenvalues of a tridiagonal matrix, each with its weights on the Lanczos basis. */
function computeRitzPairs(diagonal: number[], offDiagonal: number[], count: number) {
  const matrix = Matrix.diag(diagonal);
  for (let i = 1; i < diagonal.length; i++)
    matrix.set(i, i - 1, offDiagonal[i - 1]).set(i - 1, i, offDiagonal[i - 1]);
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(matrix, {
    assumeSymmetric: true,
  });
  return realEigenvalues
    .map((value, column) => ({ value, weights: eigenvectorMatrix.getColumn(column) }))
    .sort((a, b) => b.value - a.value)
    .slice(0, count);
}

function combineBasisVectors(basis: Float64Array[], weights: number[]): Float64Array {
  const vector = new Float64Array(basis[0].length);
  weights.forEach((weight, step) => addScaled(vector, basis[step], weight));
  const largest = vector.reduce((best, entry) => (Math.abs(entry) > Math.abs(best) ? entry : best), 0);
  return largest < 0 ? vector.map((entry) => -entry) : vector;
}

/**
 * The `count` largest eigenvalues (by value, not magnitude) and their vectors, by the Lanczos method with
 * full reorthogonalisation. It stops when every residual is under `tolerance` times the matrix's norm.
 */
export function computeTopEigenpairs(
  multiply: SymmetricOperator,
  size: number,
  count: number,
  tolerance = 1e-10,
): Eigenpair[] {
  const random = new Random(1);
  const basis: Float64Array[] = [];
  const [diagonal, offDiagonal]: number[][] = [[], []];
  const createRandomDirection = () => {
    const vector = Float64Array.from({ length: size }, () => random.nextFloat() - 0.5);
    orthonormalise(vector, basis);
    return vector;
  };
  let norm = 0;
  let next = createRandomDirection();
  for (let steps = 1, nextCheckStep = Math.max(MIN_STEPS, 2 * count); size > 0; steps++) {
    const product = new Float64Array(size);
    multiply(next, product);
    basis.push(next);
    diagonal.push(computeDotProduct(product, next));
    norm = Math.max(norm, Math.sqrt(computeDotProduct(product, product)));
    const residualNorm = orthonormalise(product, basis);
    const isLastStep = steps === Math.min(size, MAX_STEPS);
    if (isLastStep || steps === nextCheckStep) {
      const pairs = computeRitzPairs(diagonal, offDiagonal, count);
      if (
        isLastStep ||
        pairs.every(({ weights }) => Math.abs(residualNorm * weights.at(-1)!) <= tolerance * norm)
      ) {
        return pairs.map(({ value, weights }) => ({ value, vector: combineBasisVectors(basis, weights) }));
      }
      nextCheckStep += Math.ceil(steps / 6);
    }
    // A restart after breakdown finds further eigenvectors of a repeated eigenvalue.
    const isBreakdown = residualNorm <= BREAKDOWN_TOLERANCE * norm;
    offDiagonal.push(isBreakdown ? 0 : residualNorm);
    next = isBreakdown ? createRandomDirection() : product;
  }
  return [];
}
