import { InputError } from '../contract/common/failure.ts';
import type { LearnerName } from '../contract/data/learners.ts';
import type { SparseMatrix } from '../encoding/sparse.ts';
import { Heap, type TypedArrayConstructor } from '../runtime/heap.ts';
import type { Block, TypedArray } from '../storage/array-file.ts';
import { decisionTree } from './decision-tree.ts';
import { discriminantAnalysis } from './discriminant.ts';
import {
  allocateRows,
  FeatureMap,
  gatherExamples,
  createRange,
  type HeapRows,
  type TrainingSet,
} from './examples.ts';
import type { FitOptions, Learner, Model, ProblemSize, RowScorer } from './learner.ts';
import { naiveBayes } from './naive-bayes.ts';
import { nearestMean, nearestMedian } from './nearest-centroid.ts';
import { padToPanel } from './panels.ts';
import { perceptron } from './perceptron.ts';
import { logisticRegression, supportVectors } from './regularised.ts';
import { RowBuffer } from './row-buffer.ts';

const LEARNERS: Record<LearnerName, Learner> = {
  lr: logisticRegression,
  gnb: naiveBayes,
  lda: discriminantAnalysis,
  mlp: perceptron,
  dt: decisionTree,
  svc: supportVectors,
  'nc-mean': nearestMean,
  'nc-median': nearestMedian,
};

/**
 * The garbage collector frees WebAssembly memories late, so each thread reuses its last heap for the next
 * fit.
 */
let idleHeap: Heap | undefined;

function mapArrays<Arrays extends Block>(arrays: Arrays, copy: (array: TypedArray) => TypedArray): Arrays {
  return Object.fromEntries(Object.entries(arrays).map(([name, array]) => [name, copy(array!)])) as Arrays;
}

function copyToSharedMemory(array: TypedArray): TypedArray {
  const buffer = new SharedArrayBuffer(array.byteLength);
  new Uint8Array(buffer).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  return new (array.constructor as TypedArrayConstructor<TypedArray>)(buffer, 0, array.length);
}

/** The model passed to `callback` is allocated in the heap, and is valid only during that call. */
async function withModel<Result>(
  learner: LearnerName,
  trainingSet: TrainingSet,
  options: FitOptions,
  callback: (model: Model, heap: Heap) => Result,
): Promise<Result> {
  const heap = idleHeap ?? new Heap();
  const { top } = heap;
  idleHeap = undefined;
  try {
    const { examples, classes, features } = gatherExamples(trainingSet, heap);
    if (classes.length < 2)
      throw new InputError(`Training requires at least two classes, found ${classes.length}.`);
    if (features.length === 0)
      throw new InputError('No sequence has k consecutive unambiguous bases. Use a smaller k.');
    const parameters = await LEARNERS[learner].fit(examples, heap, options);
    options.progress?.(1);
    return callback({ learner, arrays: { ...parameters, classes, features } }, heap);
  } finally {
    heap.top = top;
    idleHeap = heap;
  }
}

export function fit(learner: LearnerName, trainingSet: TrainingSet, options: FitOptions): Promise<Model> {
  return withModel(learner, trainingSet, options, ({ arrays }) => ({
    learner,
    arrays: mapArrays(arrays, copyToSharedMemory),
  }));
}

/** Fits a model and predicts `rows` of the same matrix, without copying the model out of the heap. */
export function fitAndPredict(
  learner: LearnerName,
  trainingSet: TrainingSet,
  options: FitOptions,
  rows: Uint32Array,
) {
  const startTime = performance.now();
  return withModel(learner, trainingSet, options, (model, heap) => {
    const fitEndTime = performance.now();
    const called = new Scorer(model, heap).predict(trainingSet.matrix, rows);
    return {
      called,
      fitSeconds: (fitEndTime - startTime) / 1000,
      predictSeconds: (performance.now() - fitEndTime) / 1000,
    };
  });
}

/** Returns an upper bound on the bytes that `fit` uses, excluding the input matrix. */
export function estimateFitMemory(learner: LearnerName, size: ProblemSize): number {
  const { workingBytes, parameterBytes } = LEARNERS[learner].estimateMemory({
    ...size,
    featureCount: Math.min(size.featureCount, size.entryCount),
  });
  const copyBytes = (size.copiedBytes ?? 8) * size.entryCount;
  return copyBytes + 64 * size.rowCount + RowBuffer.estimateBytes(size) + workingBytes + 2 * parameterBytes;
}

/** Scores one row at a time with a private copy of a model. Create one per thread. */
export class Scorer {
  /** The label that corresponds to each score. */
  readonly classes: Int32Array;
  private readonly featureMap: FeatureMap;
  private readonly row: HeapRows;
  private readonly paddedScores: Float32Array;
  private readonly classScores: Float32Array;
  private readonly scoreRow: RowScorer;

  /** `modelHeap` is the heap that contains the model; if it is passed, the parameters are not copied. */
  constructor({ learner, arrays: { classes, features, ...parameters } }: Model, modelHeap?: Heap) {
    const heap = modelHeap ?? new Heap();
    this.classes = classes;
    this.featureMap = new FeatureMap(features);
    this.row = allocateRows(heap, 1, features.length, features.length);
    this.paddedScores = heap.allocate(Float32Array, padToPanel(classes.length));
    this.classScores = this.paddedScores.subarray(0, classes.length);
    this.scoreRow = LEARNERS[learner].createScorer(
      modelHeap ? parameters : mapArrays(parameters, (array) => heap.copy(array)),
      { featureCount: features.length, classCount: classes.length },
      heap,
    );
  }

  /**
   * Higher scores are more probable. For lr, gnb, lda and mlp they are log probabilities up to an additive
   * constant. The next call overwrites the returned array.
   */
  computeScores(matrix: SparseMatrix, row: number): Float32Array {
    this.featureMap.copyRow(matrix, row, this.row, 0);
    this.scoreRow(this.row, this.paddedScores);
    return this.classScores;
  }

  /** For each of `rowCount`, the label with the best score. A tie goes to the lowest. */
  predict(matrix: SparseMatrix, rows: Uint32Array = createRange(matrix.rows)): Int32Array {
    return new Int32Array(rows).map((row) => {
      const scores = this.computeScores(matrix, row);
      let bestIndex = 0;
      for (let index = 1; index < scores.length; index++)
        if (scores[index] > scores[bestIndex]) bestIndex = index;
      return this.classes[bestIndex];
    });
  }
}
