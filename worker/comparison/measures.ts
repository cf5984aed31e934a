import type { MeasureSummary, MeasureView, Roc } from '../contract/data/comparison.ts';
import type { ProgressCallback } from '../runtime/context.ts';
import type { Heap } from '../runtime/heap.ts';
import { buildNeighbourJoiningTree, buildUpgmaTree } from './clustering.ts';
import { buildHeatmap } from './heatmap.ts';
import type { Labelling } from './labels.ts';
import { findNearestNeighbours } from './nearest.ts';
import { selectPairValues, type PairSet } from './pairs.ts';
import { computeRoc } from './roc.ts';
import { buildScatter } from './scatter.ts';
import {
  computeDoubledRanks,
  fitLine,
  computeLevels,
  type Levels,
  type Values,
} from '../statistics/correlation.ts';
import type { MeasureArrays } from './store.ts';

/** Alignment dissimilarities: the reference that each encoding is correlated with. */
export interface AlignmentBaseline {
  pairs: PairSet;
  dissimilarities: Float64Array;
  ranks: Uint32Array;
}

/** Computes the ROC and AUC of a measure for "same label" at every rank. */
export function computeLabelSeparation(
  pairs: PairSet,
  levels: Levels,
  { labels, rank: selectedRank }: Labelling,
) {
  const rocs: Roc[] = [];
  const aucByRank: MeasureSummary['aucByRank'] = Object.fromEntries(
    Array.from(labels, ([rank, taxa]) => {
      const roc = computeRoc(pairs, levels, taxa);
      if (roc) rocs.push({ rank, ...roc });
      return [rank, roc?.auc ?? null];
    }),
  );
  return { rocs, aucByRank, auc: selectedRank === null ? null : aucByRank[selectedRank] };
}

/** Computes the correlation of an encoding's distances with the alignment dissimilarities. */
export function computeAlignmentCorrelation(
  { pairs, dissimilarities, ranks }: AlignmentBaseline,
  triangle: Uint32Array,
) {
  const distances = selectPairValues(pairs, triangle);
  const fit = fitLine(dissimilarities, distances);
  return {
    pearson: fit?.correlation ?? null,
    spearman: fitLine(ranks, computeDoubledRanks(computeLevels(distances)))?.correlation ?? null,
    scatter: { ...buildScatter(pairs, dissimilarities, distances), line: fit?.line },
  };
}

/** Builds the UPGMA and neighbour-joining trees, their heatmaps, and each sequence's nearest neighbours. */
export function buildTreesAndNeighbours(
  triangle: Values,
  size: number,
  heap: Heap,
  progress: ProgressCallback,
): { heatmaps: MeasureView['heatmaps']; arrays: Partial<MeasureArrays> } {
  const { top } = heap;
  const workingCopy = heap.allocate(Float32Array, triangle.length);
  const [upgmaTree, njTree] = [buildUpgmaTree, buildNeighbourJoiningTree].map((buildTree, step) => {
    progress(step / 2, 'Building trees');
    workingCopy.set(triangle);
    return buildTree(workingCopy, size);
  });
  heap.top = top;
  return {
    heatmaps: { upgma: buildHeatmap(upgmaTree, triangle), nj: buildHeatmap(njTree, triangle) },
    arrays: {
      ...findNearestNeighbours(triangle, size),
      upgmaChildren: upgmaTree.children,
      upgmaLengths: upgmaTree.lengths,
      njChildren: njTree.children,
      njLengths: njTree.lengths,
    },
  };
}
