/** Assigns each of a sample's unique sequences to the variant in that sample that most likely gave rise to it. */
import { releaseArrays } from '../runtime/memory.ts';
import { readUniqueBlocks } from './checkpoint.ts';
import { createRange, MAX_EDIT_DISTANCE } from './differences.ts';
import {
  estimateErrorRate,
  estimateHighScoreErrors,
  getEditScore,
  HIGH_SCORE,
  type ErrorModel,
} from './error-model.ts';
import { VariantIndex } from './variant-index.ts';

export const UNASSIGNED = -1;
/** Edits with a high score that any read may have. Those with a low score count for less. */
const MIN_EDIT_ALLOWANCE = 3;
const MAX_DIVERGENCE = 0.03;

export interface PresentVariant {
  bases: Uint8Array;
  /** Reads with exactly this sequence in the sample. */
  exactCount: number;
}

/** Calls `onAssign` for each unique sequence in order, with an index into `variants` or `UNASSIGNED`. */
export function assignUniques(
  checkpoint: string,
  variants: PresentVariant[],
  model: ErrorModel,
  onAssign: (variant: number, readCount: number) => void,
): void {
  const index = new VariantIndex();
  const { aligner } = index;
  for (const { bases } of variants) index.addVariant(bases);
  const errorsPerBase = estimateHighScoreErrors(model, 1);
  for (const { bases, starts, counts, scores } of readUniqueBlocks(checkpoint)) {
    const query = createRange(bases);
    let best: number;
    let [bestLikelihood, allowance] = [0, 0];
    const considerVariant = (variant: number, distance: number) => {
      let cost = 0;
      for (let edit = 0; edit < distance; edit++)
        cost += Math.min(1, getEditScore(aligner, edit, query, scores) / HIGH_SCORE);
      if (cost > allowance) return;
      const rate = estimateErrorRate(model, aligner, distance, query, index.variants[variant], scores);
      const likelihood = distance === 0 ? Infinity : rate * variants[variant].exactCount;
      if (likelihood <= bestLikelihood) return;
      best = variant;
      bestLikelihood = likelihood;
    };
    for (let unique = 0; unique < counts.length; unique++) {
      query.start = starts[unique];
      query.length = starts[unique + 1] - query.start;
      const meanErrors = errorsPerBase * query.length;
      allowance = MIN_EDIT_ALLOWANCE + meanErrors + 2 * Math.sqrt(meanErrors);
      best = UNASSIGNED;
      bestLikelihood = 0;
      const maxDistance = Math.min(
        MAX_EDIT_DISTANCE,
        Math.ceil(Math.max(allowance, MAX_DIVERGENCE * query.length)),
      );
      index.visitNearest(query, maxDistance, 0, considerVariant);
      onAssign(best, counts[unique]);
    }
    releaseArrays(bases, scores);
  }
}
