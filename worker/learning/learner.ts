import type { LearnerName } from '../contract/data/learners.ts';
import type { Heap } from '../runtime/heap.ts';
import type { Block } from '../storage/array-file.ts';
import type { Examples, HeapRows } from './examples.ts';

export interface FitOptions {
  seed: number;
  /** The maximum thread count. It does not affect the model. */
  threads?: number;
  progress?(fraction: number): void;
}

/** The dimensions that determine the memory use of a fit. Upper bounds are sufficient. */
export interface ProblemSize {
  rowCount: number;
  /** Total over all rows. */
  entryCount: number;
  /** Bytes per entry in the fit's copy of the rows. It is 0 if nearly all columns are known to be used. */
  copiedBytes?: number;
  /** The number of used columns or, if that is unknown, the vector width. */
  featureCount: number;
  classCount: number;
}

export type Shape = Pick<ProblemSize, 'featureCount' | 'classCount'>;

/** Immutable after fitting. Its arrays are in shared memory, and can be stored with `writeArrays`. */
export interface Model {
  learner: LearnerName;
  arrays: Block & {
    /** The label of each class, ascending. */
    classes: Int32Array;
    /** The columns that the model has parameters for, ascending. Others are ignored. */
    features: Uint32Array;
  };
}

/** Writes a score for each class into `scores`, which is padded to whole blocks of classes. */
export type RowScorer = (row: HeapRows, scores: Float32Array) => void;

/** A learning algorithm. Class and feature indices start at 0, and all allocations are made in `heap`. */
export interface Learner<Parameters extends Block = Block> {
  /** Parameters that a kernel reads must be allocated in `heap`. */
  fit(examples: Examples, heap: Heap, options: FitOptions): Parameters | Promise<Parameters>;
  createScorer(parameters: Parameters, shape: Shape, heap: Heap): RowScorer;
  /**
   * Returns the working memory of `fit`, excluding the examples, and the size of the parameters that it
   * returns.
   */
  estimateMemory(size: ProblemSize): { workingBytes: number; parameterBytes: number };
}
