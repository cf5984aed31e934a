import type { Learner } from './learner.ts';
import { getTableBytes, createTableScorerFactory, type Linear } from './linear.ts';
import { padToPanel } from './panels.ts';
import { forEachClassMoments } from './statistics.ts';

/** This fraction of the largest feature variance is added to every variance. */
const SMOOTHING = 1e-9;

const createQuadraticScorer = createTableScorerFactory<Float64Array>('quadratic');

/**
 * Gaussian naive Bayes. The bias is the log likelihood of an empty row, and each value x adds a x^2 + b x to it.
 * A variance of 0 makes these terms a billion times the others, so they are doubles.
 */
export const naiveBayes: Learner<Linear<Float64Array>> = {
  fit(examples, heap) {
    const { rows, width, classCount } = examples;
    const laneCount = padToPanel(classCount);
    // Each feature has a row of a, then a row of b. At first they hold the variances and the means.
    const weights = heap.allocate(Float64Array, 2 * width * laneCount);
    const biases = heap.allocate(Float64Array, laneCount).fill(-Infinity);
    const [sums, squares] = [new Float64Array(width), new Float64Array(width)];
    forEachClassMoments(examples, (label, size, means, variances) => {
      biases[label] = Math.log(size / rows);
      for (let feature = 0; feature < width; feature++) {
        const index = 2 * feature * laneCount + label;
        weights[index] = variances[feature];
        weights[index + laneCount] = means[feature];
        sums[feature] += size * means[feature];
        squares[feature] += size * (variances[feature] + means[feature] ** 2);
      }
    });
    const maxVariance = squares.reduce(
      (maximum, sum, feature) => Math.max(maximum, sum / rows - (sums[feature] / rows) ** 2),
      0,
    );
    // If all rows are identical, any variance is valid and the priors determine the result.
    const varianceFloor = maxVariance > SMOOTHING ? SMOOTHING * maxVariance : 1;
    for (let feature = 0; feature < width; feature++) {
      for (let label = 0; label < classCount; label++) {
        const index = 2 * feature * laneCount + label;
        const variance = weights[index] + varianceFloor;
        const mean = weights[index + laneCount];
        biases[label] -= (Math.log(variance) + (mean * mean) / variance) / 2;
        weights[index] = -0.5 / variance;
        weights[index + laneCount] = mean / variance;
      }
    }
    return { weights, biases };
  },
  createScorer(parameters, shape, heap) {
    const scoreRow = createQuadraticScorer(parameters, shape, heap);
    const doubleScores = heap.allocate(Float64Array, parameters.biases.length);
    return (row, scores) => {
      scoreRow(row, doubleScores);
      const maxScore = doubleScores.reduce((maximum, value) => Math.max(maximum, value));
      for (let label = 0; label < shape.classCount; label++) scores[label] = doubleScores[label] - maxScore;
    };
  },
  estimateMemory: (size) => ({
    workingBytes: 32 * size.featureCount,
    parameterBytes: 4 * getTableBytes(size),
  }),
};
