import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { computeTopEigenpairs } from '../../worker/statistics/eigen.ts';
import { computePrincipalCoordinates } from '../../worker/statistics/ordination.ts';
import { Random } from '../../worker/runtime/random.ts';

test.each([1, 2, 5, 30, 90])(
  'the top eigenpairs of an indefinite matrix of size %i are those of a full solve',
  (size) => {
    const random = new Random(size);
    const half = Matrix.rand(size, size, { random: () => random.nextFloat() - 0.5 });
    const matrix = Matrix.add(half, half.transpose());
    const multiplyVector = (vector) => matrix.mmul(Matrix.columnVector([...vector])).getColumn(0);
    const expected = new EigenvalueDecomposition(matrix).realEigenvalues.sort((a, b) => b - a);
    const pairs = computeTopEigenpairs((vector, product) => product.set(multiplyVector(vector)), size, 3);
    expect(pairs).toHaveLength(Math.min(3, size));
    pairs.forEach(({ value, vector }, axis) => {
      expect(value).toBeCloseTo(expected[axis], 8);
      multiplyVector(vector).forEach((entry, i) => expect(entry).toBeCloseTo(value * vector[i], 7));
    });
  },
);

test('principal coordinates recover points in a plane, and leave the third axis empty', () => {
  const random = new Random(1);
  const points = Array.from({ length: 40 }, () => [5 * random.nextFloat(), random.nextFloat()]);
  const getDistance = (i, j) => Math.hypot(points[i][0] - points[j][0], points[i][1] - points[j][1]);
  const axes = computePrincipalCoordinates(40, getDistance, 3);
  expect(axes[0].explained + axes[1].explained).toBeCloseTo(1, 9);
  expect(axes[2].explained).toBe(0);
  for (let i = 1; i < 40; i++) {
    const actual = Math.hypot(...axes.map(({ coordinates }) => coordinates[i] - coordinates[i - 1]));
    expect(actual).toBeCloseTo(getDistance(i, i - 1), 8);
  }
});

test('equidistant points divide the variance equally, and identical points have none', () => {
  for (const { explained } of computePrincipalCoordinates(41, () => 1, 3))
    expect(explained).toBeCloseTo(1 / 40, 9);
  expect(computePrincipalCoordinates(3, () => 0)[0]).toEqual({ explained: 0, coordinates: [0, 0, 0] });
});
