import type { Axis } from '../contract/data/comparison.ts';
import type { Heap } from '../runtime/heap.ts';
import type { SymmetricOperator } from '../statistics/eigen.ts';
import { computePrincipalAxes } from '../statistics/ordination.ts';
import { loadProfileKernel, type Profiles } from './profiles.ts';

const AXIS_COUNT = 3;
/** The kernel sums in 32-bit floats, so residuals stop falling not far below this. */
const TOLERANCE = 1e-7;

/** The first three principal components. Neither the covariance nor the centred matrix is ever formed. */
export function computePrincipalComponents(profiles: Profiles, heap: Heap): Axis[] {
  const { size, common, stride, byColumn, uniqueSquares, sumOfSquares } = profiles;
  const { starts, indices, counts } = byColumn;
  const kernel = loadProfileKernel(profiles);
  const sums = heap.allocate(Float32Array, stride);
  const rowCount = common.length / stride;
  const [weights, products] = [heap.allocate(Float32Array, rowCount), heap.allocate(Float32Array, rowCount)];
  const innerProducts: SymmetricOperator = (vector, product) => {
    weights.set(vector);
    sums.fill(0);
    kernel.addRows(common.byteOffset, 2 * stride, rowCount, weights.byteOffset, sums.byteOffset);
    kernel.dotRows(common.byteOffset, 2 * stride, rowCount, sums.byteOffset, products.byteOffset);
    for (let i = 0; i < size; i++) product[i] = products[i] + uniqueSquares[i] * vector[i];
    for (let column = 0; column + 1 < starts.length; column++) {
      const from = starts[column];
      const to = starts[column + 1];
      let sum = 0;
      for (let offset = from; offset < to; offset++) sum += counts[offset] * vector[indices[offset]];
      for (let offset = from; offset < to; offset++) product[indices[offset]] += counts[offset] * sum;
    }
  };
  return computePrincipalAxes(innerProducts, size, sumOfSquares, AXIS_COUNT, TOLERANCE);
}
