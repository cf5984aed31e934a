import type { Axis } from '../contract/data/comparison.ts';
import { divideOrZero } from '../contract/common/format.ts';
import { sum } from '../contract/common/numbers.ts';
import { computeTopEigenpairs, type SymmetricOperator } from './eigen.ts';

function centreVector(vector: Float64Array): Float64Array {
  const mean = sum(vector) / vector.length;
  for (let i = 0; i < vector.length; i++) vector[i] -= mean;
  return vector;
}

/**
 * The leading axes of `size` points, from their matrix of inner products about any origin.
 * `sumOfSquares` is that of the points' distances from their mean.
 */
export function computePrincipalAxes(
  innerProducts: SymmetricOperator,
  size: number,
  sumOfSquares: number,
  axisCount: number,
  tolerance = 1e-10,
): Axis[] {
  const centred: SymmetricOperator = (vector, product) => {
    innerProducts(centreVector(vector.slice()), product);
    centreVector(product);
  };
  const pairs = sumOfSquares > 0 ? computeTopEigenpairs(centred, size, axisCount, tolerance) : [];
  return Array.from({ length: axisCount }, (_, axis) => {
    const pair = pairs.at(axis);
    if (!pair || pair.value <= tolerance * sumOfSquares) {
      return { explained: 0, coordinates: new Array<number>(size).fill(0) };
    }
    return {
      explained: Math.min(1, divideOrZero(pair.value, sumOfSquares)),
      coordinates: Array.from(pair.vector, (entry) => entry * Math.sqrt(pair.value)),
    };
  });
}

/**
 * Principal coordinates (classical scaling). `distance` is called once per pair, with j < i. Explained
 * fractions are relative to the sum of all eigenvalues, including negative ones.
 */
export function computePrincipalCoordinates(
  size: number,
  distance: (i: number, j: number) => number,
  axisCount = 2,
): Axis[] {
  const squares = new Float64Array((size * (size - 1)) / 2);
  let total = 0;
  for (let i = 0, pair = 0; i < size; i++) {
    for (let j = 0; j < i; j++) total += squares[pair++] = distance(i, j) ** 2;
  }
  const innerProducts: SymmetricOperator = (vector, product) => {
    for (let i = 0, pair = 0; i < size; i++) {
      const weight = -0.5 * vector[i];
      let rowSum = 0;
      for (let j = 0; j < i; j++, pair++) {
        rowSum += squares[pair] * vector[j];
        product[j] += squares[pair] * weight;
      }
      product[i] -= 0.5 * rowSum;
    }
  };
  return computePrincipalAxes(innerProducts, size, divideOrZero(total, size), axisCount);
}
