/** Turns the outcome of each read class into revisions of single calls. */
import type { CallRevisions } from '../classifier/call-revisions.ts';
import type { ClassBlock } from '../classifier/species-evidence.ts';
import { Reason } from '../contract/data/reason.ts';
import { findLowestCommonAncestor, isInClade, type Taxonomy } from '../contract/data/taxonomy.ts';
import { releaseArrays } from '../runtime/memory.ts';
import type { ClassOutcomes } from './assignment.ts';

/** Returns the match score of `species` in the entry of `candidateScores` at `offset`, or 0 if it is not listed. */
function findScore(candidateScores: Uint32Array, offset: number, species: number): number {
  const end = offset + 2 + 2 * candidateScores[offset + 1];
  for (let pair = offset + 2; pair < end; pair += 2)
    if (candidateScores[pair] === species) return candidateScores[pair + 1];
  return 0;
}

/** Lists the records whose prediction is not their class's taxon, each followed by its offset in `candidateScores`. */
function listDisagreements(
  recordClasses: Uint32Array,
  targets: Int32Array,
  predictions: Int32Array,
  candidateScores: Uint32Array,
  pairs: Uint32Array,
): number {
  let length = 0;
  for (let record = 0, offset = 0; record < recordClasses.length; record++) {
    const recordClass = recordClasses[record];
    if (!recordClass) continue;
    pairs[length] = record;
    pairs[length + 1] = offset;
    if (predictions[record] !== targets[(recordClass >>> 1) - 1]) length += 2;
    if (recordClass & 1) offset += 2 + 2 * candidateScores[offset + 1];
  }
  return length;
}

export function reviseBlock(taxonomy: Taxonomy, outcomes: ClassOutcomes, block: ClassBlock): CallRevisions {
  const { depths, ranks, ends, height } = taxonomy;
  const { recordClasses, classIndices, candidateScores, calls } = block;
  const targets = new Int32Array(classIndices).map((index) => outcomes.taxa[index]);
  const pairs = new Uint32Array(2 * recordClasses.length);
  const maxCount = listDisagreements(recordClasses, targets, calls.taxa, candidateScores, pairs) / 2;
  const [records, scores] = [0, 1].map(() => new Uint32Array(maxCount));
  const [reasons, fromDepths, toDepths, percents] = [0, 1, 2, 3].map(() => new Uint8Array(maxCount));
  const taxa = new Int32Array(maxCount);
  let count = 0;
  let maxValue = recordClasses.length;
  for (let pair = 0; pair < 2 * maxCount; pair += 2) {
    const record = pairs[pair];
    const offset = pairs[pair + 1];
    const hasScores = recordClasses[record] & 1;
    const index = classIndices[(recordClasses[record] >>> 1) - 1];
    const predicted = calls.taxa[record];
    const target = outcomes.taxa[index];
    const isAssigned = outcomes.isAssigned[index];
    // A prediction below a species that is present, such as a strain, stands.
    if (
      isAssigned &&
      isInClade(taxonomy, predicted, target) &&
      (ranks[target] === 'species' || ends[target] === target + 1)
    )
      continue;
    const commonAncestor = findLowestCommonAncestor(taxonomy, predicted, target);
    const score =
      isAssigned && hasScores && commonAncestor !== target ? findScore(candidateScores, offset, target) : 0;
    if (!score && commonAncestor === predicted) continue;
    records[count] = record;
    fromDepths[count] = depths[commonAncestor];
    if (score) {
      taxa[count] = target;
      toDepths[count] = depths[target];
      percents[count] = (100 * score) / candidateScores[offset];
      scores[count] = score;
      maxValue = Math.max(maxValue, score);
    } else {
      taxa[count] = predicted;
      toDepths[count] = depths[commonAncestor];
      reasons[count] = isAssigned ? Reason.tie : outcomes.reasons[index];
    }
    count++;
  }
  const CountArray = maxValue < 1 << 16 ? Uint16Array : Uint32Array;
  const revisions = {
    height: Uint8Array.of(height),
    records: new CountArray(records.subarray(0, count)),
    taxa: taxa.subarray(0, count),
    reasons: reasons.subarray(0, count),
    fromDepths: fromDepths.subarray(0, count),
    toDepths: toDepths.subarray(0, count),
    percents: percents.subarray(0, count),
    scores: new CountArray(scores.subarray(0, count)),
  };
  releaseArrays(pairs);
  return revisions;
}
