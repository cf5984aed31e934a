/** Tests each learner against a direct implementation of its objective. */
import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import { fit } from '../../worker/learning/model.ts';
import { Random } from '../../worker/runtime/random.ts';
import { toDenseRow, createFamilies, predict, computeScores, toSparseMatrix } from './data.ts';

const options = { seed: 1 };
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const mean = (numbers) => sum(numbers) / numbers.length;
const variance = (numbers) => mean(numbers.map((number) => number ** 2)) - mean(numbers) ** 2;
const dot = (a, b) => sum(a.map((value, i) => value * b[i]));
const mapFeatures = (vectors, statistic) =>
  vectors[0].map((_, feature) => statistic(vectors.map((vector) => vector[feature])));

function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Creates families of unequal size, with their dense vectors. */
function createProblem(settings) {
  const dataset = createFamilies({ length: 40, noise: 0.15, ...settings });
  const rows = dataset.rows.filter((row) => row > 30 || dataset.labels[row] > 1 || row < 10);
  const vectors = Array.from(rows, (row) => toDenseRow(dataset.matrix, row));
  const truth = Array.from(rows, (row) => dataset.labels[row]);
  const groups = [...new Set(truth)].map((label) => vectors.filter((_, i) => truth[i] === label));
  return { ...dataset, rows, vectors, truth, groups };
}

/** Scores may differ from the expected ones by a constant for each row. */
async function expectScores(learner, dataset, getExpectedScores, digits = 3) {
  const subtractMaximum = (scores) => scores.map((score) => score - Math.max(...scores));
  computeScores(await fit(learner, dataset, options), dataset.matrix, dataset.testRows).forEach(
    (scores, i) => {
      const expectedScores = subtractMaximum(
        getExpectedScores(toDenseRow(dataset.matrix, dataset.testRows[i])),
      );
      subtractMaximum(scores).forEach((score, label) =>
        expect((score - expectedScores[label]) / (1 - expectedScores[label])).toBeCloseTo(0, digits),
      );
    },
  );
}

describe.each([
  ['more rows than features', { k: 4, rowsPerClass: 40 }],
  ['more features than rows', { k: 6, rowsPerClass: 16 }],
])('with %s', (_, settings) => {
  const dataset = createProblem(settings);
  const { vectors, groups, truth } = dataset;
  const means = groups.map((group) => mapFeatures(group, mean));
  const logPriors = groups.map((group) => Math.log(group.length / vectors.length));

  test('nc-mean scores by Euclidean distance', () =>
    expectScores('nc-mean', dataset, (x) =>
      means.map((centre) => -sum(x.map((value, i) => (value - centre[i]) ** 2)) / 2),
    ));

  test('nc-median scores by Manhattan distance', () => {
    const medians = groups.map((group) => mapFeatures(group, median));
    return expectScores('nc-median', dataset, (x) =>
      medians.map((centre) => -sum(x.map((value, i) => Math.abs(value - centre[i]))) / 2),
    );
  });

  test('gnb scores by smoothed Gaussian likelihood', () => {
    const floor = 1e-9 * Math.max(...mapFeatures(vectors, variance));
    const variances = groups.map((group) => mapFeatures(group, variance).map((value) => value + floor));
    return expectScores('gnb', dataset, (x) =>
      variances.map(
        (classVariances, label) =>
          logPriors[label] -
          sum(
            classVariances.map(
              (featureVariance, i) =>
                Math.log(featureVariance) + (x[i] - means[label][i]) ** 2 / featureVariance,
            ),
          ) /
            2,
      ),
    );
  });

  test('lda scores by distance after whitening with a truncated SVD', () => {
    const centred = vectors.map((vector, row) => vector.map((value, i) => value - means[truth[row]][i]));
    const deviations = mapFeatures(centred, variance).map((value) => Math.sqrt(value) || 1);
    const scaled = new Matrix(centred)
      .divRowVector(deviations)
      .div(Math.sqrt(vectors.length - groups.length));
    const svd = new SingularValueDecomposition(scaled, { autoTranspose: true });
    const axes = svd.diagonal.flatMap((value, axis) =>
      value > 1e-4
        ? [svd.rightSingularVectors.getColumn(axis).map((part, i) => part / deviations[i] / value)]
        : [],
    );
    expect(axes.length).toBeLessThan(dataset.matrix.width);
    return expectScores('lda', dataset, (x) =>
      means.map(
        (centre, label) =>
          logPriors[label] - sum(axes.map((axis) => (dot(axis, x) - dot(axis, centre)) ** 2)) / 2,
      ),
    );
  });

  const lossGradients = {
    lr: (scores, trueLabel) =>
      scores.map(
        (score, label) => 1 / sum(scores.map((other) => Math.exp(other - score))) - (label === trueLabel),
      ),
    svc: (scores, trueLabel) =>
      scores.map((score, label) =>
        label === trueLabel ? -2 * Math.max(0, 1 - score) : 2 * Math.max(0, 1 + score),
      ),
  };

  test.each(['lr', 'svc'])('%s converges to a zero gradient of its objective', async (learner) => {
    const model = await fit(learner, dataset, options);
    const { weights, biases, features } = model.arrays;
    const gradients = computeScores(model, dataset.matrix, dataset.rows).map((scores, row) =>
      lossGradients[learner](scores, truth[row]),
    );
    groups.forEach((_, label) => {
      const rowGradients = gradients.map((gradient) => gradient[label]);
      expect(sum(rowGradients) + (learner === 'svc' ? biases[label] : 0)).toBeCloseTo(0, 1);
      features.forEach((column, feature) => {
        const lossGradient = sum(vectors.map((vector, row) => vector[column] * rowGradients[row]));
        expect(weights[feature * biases.length + label] + lossGradient).toBeCloseTo(0, 1);
      });
    });
  });

  test('dt takes a best Gini split at every node, midway between two values, until the leaves are pure', async () => {
    const { splits, thresholds, children, features } = (await fit('dt', dataset, options)).arrays;
    const splitRows = (rows, column, limit) =>
      [false, true].map((above) => rows.filter((row) => vectors[row][column] > limit === above));
    const computeImpurity = (rows) =>
      rows.length &&
      rows.length -
        sum([...Map.groupBy(rows, (row) => truth[row]).values()].map((classRows) => classRows.length ** 2)) /
          rows.length;
    function checkNode(node, rows) {
      if (!children[node])
        return expect(new Set(rows.map((row) => truth[row]))).toEqual(new Set([splits[node]]));
      const getDistinctValues = (rowSubset, column) => [
        ...new Set(rowSubset.map((row) => vectors[row][column])),
      ];
      const candidates = [...features].flatMap((column) =>
        getDistinctValues(rows, column).map((limit) => splitRows(rows, column, limit)),
      );
      const column = features[splits[node]];
      const [low, high] = splitRows(rows, column, thresholds[node]);
      expect(computeImpurity(low) + computeImpurity(high)).toBeCloseTo(
        Math.min(...candidates.map((pair) => sum(pair.map(computeImpurity)))),
        9,
      );
      expect(thresholds[node]).toBe(
        (Math.max(...getDistinctValues(low, column)) + Math.min(...getDistinctValues(high, column))) / 2,
      );
      checkNode(children[node], low);
      checkNode(children[node] + 1, high);
    }
    checkNode(0, [...vectors.keys()]);
  });
});

test('lda factors a matrix of several cache blocks', async () => {
  // The weights solve covariance x w = class mean - overall mean.
  const { vectors, groups, truth, ...dataset } = createProblem({
    k: 7,
    rowsPerClass: 140,
    length: 150,
    noise: 0.4,
  });
  const { weights, biases } = (await fit('lda', dataset, options)).arrays;
  const means = groups.map((group) => mapFeatures(group, mean));
  const centred = vectors.map((vector, row) => vector.map((value, i) => value - means[truth[row]][i]));
  const first = vectors[0].map((_, feature) => weights[feature * biases.length]);
  const projections = centred.map((vector) => dot(vector, first) / (vectors.length - groups.length));
  const overall = mapFeatures(vectors, mean);
  mapFeatures(centred, (values) => dot(values, projections)).forEach((product, feature) =>
    expect(product).toBeCloseTo(means[0][feature] - overall[feature], 2),
  );
});

test('lda gives the same predictions when counts exceed 16-bit products', async () => {
  const { vectors, truth } = createProblem({ k: 4, rowsPerClass: 160 });
  const fitAndScore = async (scale) => {
    const matrix = toSparseMatrix(vectors.map((vector) => vector.map((value) => scale * value)));
    return predict(await fit('lda', { matrix, labels: Int32Array.from(truth) }, options), matrix);
  };
  expect(await fitAndScore(1024)).toEqual(await fitAndScore(1));
});

test('dt splits where a row and a value together need over 32 bits', async () => {
  const vectors = Array.from({ length: 70_000 }, (_, row) => [row + 1, row % 2]);
  const labels = Int32Array.from(vectors, ([size, odd]) => (size > 66_000 ? 1 + odd : 0));
  const { splits, thresholds } = (await fit('dt', { matrix: toSparseMatrix(vectors), labels }, options))
    .arrays;
  expect([[...splits], [...thresholds]]).toEqual([
    [0, 0, 1, 1, 2],
    [66_000.5, 0, 0.5, 0, 0],
  ]);
});

test('mlp learns an exclusive or, which no linear model can', async () => {
  const random = new Random(5);
  const vectors = Array.from({ length: 1200 }, () => Array.from({ length: 6 }, () => 3 * random.nextInt(2)));
  const dataset = {
    matrix: toSparseMatrix(vectors),
    labels: Int32Array.from(vectors, ([a, b]) => +(a !== b)),
  };
  const model = await fit(
    'mlp',
    { ...dataset, rows: Uint32Array.from({ length: 1000 }, (_, row) => row) },
    options,
  );
  expect(predict(model, dataset.matrix)).toEqual(dataset.labels);
});
