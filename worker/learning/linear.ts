import { loadKernel, type Heap } from '../runtime/heap.ts';
import type { HeapRows } from './examples.ts';
import type { Shape } from './learner.ts';
import { padToPanel } from './panels.ts';

/**
 * One bias per class, and one row of class weights per feature. The class count is padded to whole panels.
 */
export type Linear<Numbers = Float32Array> = { weights: Numbers; biases: Numbers };

type ScoringKernel = Record<
  'dot' | 'overlap' | 'quadratic',
  (table: number, rowBytes: number, columns: number, values: number, count: number, out: number) => void
>;

export const getTableBytes = ({ featureCount, classCount }: Shape) =>
  4 * featureCount * padToPanel(classCount);

export function allocateLinear(featureCount: number, classCount: number, heap: Heap): Linear {
  return {
    weights: heap.allocate(Float32Array, featureCount * padToPanel(classCount)),
    biases: heap.allocate(Float32Array, padToPanel(classCount)),
  };
}

/** A class's score is its bias plus a term for each of the row's entries. */
export function createTableScorerFactory<Numbers extends Float32Array | Float64Array = Float32Array>(
  term: keyof ScoringKernel,
) {
  return ({ weights, biases }: Linear<Numbers>, _shape: Shape, heap: Heap) => {
    const addTerms = loadKernel<ScoringKernel>('scoring', heap.memory)[term];
    return ({ starts, columns, values }: HeapRows, scores: Numbers) => {
      scores.set(biases);
      addTerms(
        weights.byteOffset,
        biases.byteLength,
        columns.byteOffset,
        values.byteOffset,
        starts[1],
        scores.byteOffset,
      );
    };
  };
}

export const createLinearScorer = createTableScorerFactory('dot');
