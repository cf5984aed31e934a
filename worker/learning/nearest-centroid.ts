import type { Learner } from './learner.ts';
import {
  allocateLinear,
  createLinearScorer,
  getTableBytes,
  createTableScorerFactory,
  type Linear,
} from './linear.ts';
import { forEachClass, forEachClassMoments, computeValueBins } from './statistics.ts';

const estimateMemory: Learner['estimateMemory'] = (size) => ({
  workingBytes: 32 * size.featureCount,
  parameterBytes: getTableBytes(size),
});

/** The nearest mean m, by Euclidean distance, is the one with the highest x.m - m.m / 2. */
export const nearestMean: Learner<Linear> = {
  fit(examples, heap) {
    const { width, classCount } = examples;
    const { weights, biases } = allocateLinear(width, classCount, heap);
    forEachClassMoments(examples, (label, _size, means) => {
      let squaredNorm = 0;
      for (let feature = 0; feature < width; feature++) {
        weights[feature * biases.length + label] = means[feature];
        squaredNorm += means[feature] * means[feature];
      }
      biases[label] = -squaredNorm / 2;
    });
    return { weights, biases };
  },
  createScorer: createLinearScorer,
  estimateMemory,
};

/** The nearest median m, by Manhattan distance, is the one with the highest sum of min(x, m) - m / 2. */
export const nearestMedian: Learner<Linear> = {
  fit(examples, heap) {
    const { width, classCount, starts, ends, columns, values } = examples;
    const { weights, biases } = allocateLinear(width, classCount, heap);
    const bins = computeValueBins(examples);
    const histogram = new Uint32Array(bins[width]);
    forEachClass(examples, (label, rows) => {
      histogram.fill(0);
      for (const row of rows) {
        for (let entry = starts[row], end = ends[row]; entry < end; entry++)
          histogram[bins[columns[entry] + 1] - values[entry]]++;
      }
      for (let feature = 0; feature < width; feature++) {
        // Each value v adds 1 to the median if more than half of the rows are at least v, and 1/2 if exactly
        // half are.
        let median = 0;
        for (let bin = bins[feature], cumulativeCount = 0; bin < bins[feature + 1]; bin++) {
          cumulativeCount += histogram[bin];
          median += (Math.sign(2 * cumulativeCount - rows.length) + 1) / 2;
        }
        weights[feature * biases.length + label] = median;
        biases[label] -= median / 2;
      }
    });
    return { weights, biases };
  },
  createScorer: createTableScorerFactory('overlap'),
  estimateMemory,
};
