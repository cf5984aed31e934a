import type { LearnerName } from '../contract/data/learners.ts';
import type { SparseMatrix } from '../encoding/sparse.ts';
import { serveApi } from '../runtime/threads.ts';
import type { FitOptions } from '../learning/learner.ts';
import { fitAndPredict } from '../learning/model.ts';
import { partitionReads, type Split } from './split.ts';
import type { FoldCalls } from './store.ts';

const api = {
  /** Trains on the other folds, and predicts the reads of `fold`. `matrix` is shared, not copied. */
  async evaluateFold(
    learner: LearnerName,
    matrix: SparseMatrix,
    split: Split,
    fold: number,
    options: FitOptions,
  ): Promise<FoldCalls> {
    const { training, test } = partitionReads(split, fold);
    const trainingSet = { matrix, labels: split.truth, rows: training };
    const { called, fitSeconds, predictSeconds } = await fitAndPredict(learner, trainingSet, options, test);
    return { records: test, called, seconds: Float64Array.of(fitSeconds, predictSeconds) };
  },
};

export type FoldApi = typeof api;
serveApi(api);
