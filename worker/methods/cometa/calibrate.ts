/** Fits CoMeta's confidence by building its index without one fold of the reference at a time. */
import { assertMemoryAvailable, reclaimMemory, releaseArrays } from '../../runtime/memory.ts';
import type { Margins } from './score/margins.ts';
import { sum } from '../../contract/common/numbers.ts';
import { createBatch, getSequence, type Batch } from '../../io/batch.ts';
import { createSubtaskContext, type JobContext } from '../../runtime/context.ts';
import { Random } from '../../runtime/random.ts';
import type { Documents } from '../../storage/documents.ts';
import type { Reference } from '../../taxonomy/reference.ts';
import type { Evidence } from '../calibration/calibration.ts';
import { extractCometaEvidence, type CometaCalibration } from './calibration-features.ts';
import { createPriorCalibration } from './prior-calibration.ts';
import { buildCalibration } from '../calibration/build-calibration.ts';
import { createApparentSizeLookup, countCladeSizes } from '../calibration/clade-sizes.ts';
import {
  CalibrationReadPlanner,
  getCalibrationSkipReason,
  getReadOrigin,
  type CalibrationRead,
  type LabelledSequences,
} from '../calibration/calibration-reads.ts';

/**
 * Number of sequences held out across all folds. For a large reference, one fold of this size is sufficient.
 */
const FOLD_SEQUENCE_COUNT = 5000;
const MAX_LOADED_SEQUENCES = 5 * FOLD_SEQUENCE_COUNT;
/** A read is scored against all siblings of its taxon, so fewer reads are used where there are more. */
const MAX_FULL_EFFORT_SIBLINGS = 300;
const BATCH_READ_COUNT = 1024;
/**
 * Lower than PC-mer's threshold: match scores rarely justify a high probability, and 0.8 already keeps
 * over-classification under 15%.
 */
const THRESHOLD = 0.8;

/** Scores reads against an index of `reference`. */
type MarginScorer = (
  reference: Reference,
  createBatches: () => Iterable<Batch>,
  context: JobContext,
) => Promise<Margins[]>;

/** Returns a streaming view of `reference` without the sequence indices in `heldOut`. */
function excludeSequences(reference: Reference, heldOut: Set<number>): Reference {
  const isIncluded = (_: unknown, sequence: number) => !heldOut.has(sequence);
  const [ids, taxa, lengths] = [
    reference.ids.filter(isIncluded),
    reference.taxa.filter(isIncluded),
    reference.lengths.filter(isIncluded),
  ];
  async function* batches() {
    let firstIndex = 0;
    for await (const batch of reference.batches()) {
      const sequences = Array.from({ length: batch.count }, (_, record) => getSequence(batch, record));
      const included = sequences.filter((_, record) => !heldOut.has(batch.first + record));
      if (included.length)
        yield createBatch(included, ids.slice(firstIndex, firstIndex + included.length), firstIndex);
      firstIndex += included.length;
    }
  }
  return {
    ...reference,
    ids,
    taxa,
    lengths,
    bases: sum(lengths),
    batches,
  };
}

function computeMeanSiblingCount({ taxonomy: { parents }, taxa }: Reference): number {
  const childCounts = new Int32Array(parents.length);
  for (const parent of parents.subarray(1)) childCounts[parent]++;
  return sum(taxa.map((taxon) => childCounts[parents[taxon]])) / taxa.length;
}

function* generateBatches(calibrationReads: CalibrationRead[]): Generator<Batch> {
  for (let first = 0; first < calibrationReads.length; first += BATCH_READ_COUNT) {
    const reads = calibrationReads.slice(first, first + BATCH_READ_COUNT).map(({ read }) => read);
    yield createBatch(
      reads,
      reads.map(() => ''),
      first,
    );
  }
}

/** The sampled sequences are views of `bases`. */
async function sampleReference(
  reference: Reference,
  seed: number,
): Promise<LabelledSequences & { bases: Uint8Array }> {
  const { taxonomy, taxa, ids, lengths } = reference;
  const sampledIndices = new Set(new Random(seed).shuffle([...taxa.keys()]).slice(0, MAX_LOADED_SEQUENCES));
  const basesByIndex = new Map<number, Uint8Array>();
  const baseCount = sum(Array.from(sampledIndices, (index) => lengths[index]));
  assertMemoryAvailable(baseCount, 'Loading the sequences for calibration');
  const bases = new Uint8Array(baseCount);
  let offset = 0;
  for await (const batch of reference.batches()) {
    for (let record = 0; record < batch.count; record++) {
      if (!sampledIndices.has(batch.first + record)) continue;
      const sequence = getSequence(batch, record);
      bases.set(sequence, offset);
      basesByIndex.set(batch.first + record, bases.subarray(offset, (offset += sequence.length)));
    }
  }
  return {
    bases,
    taxonomy,
    taxa,
    ids,
    examples: [...basesByIndex.keys()],
    getSequence: (sequence) => basesByIndex.get(sequence)!,
  };
}

/**
 * Returns the calibration and report card, or the reason that calibration was skipped, phrased as a
 * subordinate clause.
 */
export async function calibrateCometa(
  reference: Reference,
  scoreMargins: MarginScorer,
  seed: number,
  context: JobContext,
): Promise<{ model: CometaCalibration; threshold: number; documents: Documents } | { skipReason: string }> {
  if (reference.kind === 'genomes')
    return { skipReason: 'the reference is of genomes, not of one marker gene' };
  const { taxonomy } = reference;
  const labelled = await sampleReference(reference, seed);
  const skipReason = getCalibrationSkipReason(labelled);
  const sizes = countCladeSizes(taxonomy, reference.taxa);
  if (skipReason) {
    const calibration = createPriorCalibration(labelled, THRESHOLD);
    if (!calibration) return { skipReason };
    context.warn(
      `This classifier is not calibrated, because ${skipReason}. Its confidence is a conservative estimate from the match rates.`,
    );
    return { model: { calibration, sizes: Array.from(sizes) }, threshold: THRESHOLD, documents: {} };
  }

  const folds = new CalibrationReadPlanner(
    labelled,
    seed,
    Math.min(1, MAX_FULL_EFFORT_SIBLINGS / computeMeanSiblingCount(reference)),
  ).planFolds(FOLD_SEQUENCE_COUNT);
  // From here on only the reads are needed, and each fold's index needs the memory.
  for (const entry of folds.flat())
    if (entry.read.buffer === labelled.bases.buffer) entry.read = entry.read.slice();
  releaseArrays(labelled.bases);
  const getApparentSize = createApparentSizeLookup(taxonomy, sizes);
  const evidenceParts: Evidence[] = [];
  for (const [fold, calibrationReads] of folds.entries()) {
    const trainingReference = excludeSequences(reference, new Set(calibrationReads[0].heldOut));
    const foldContext = createSubtaskContext(context, fold / folds.length, (fold + 1) / folds.length);
    const silentContext = {
      ...foldContext,
      warn() {},
      progress: (fraction: number) => foldContext.progress(fraction, 'Calibrating confidence'),
    };
    const foldSizes = countCladeSizes(taxonomy, trainingReference.taxa).map((remainingCount, taxon) =>
      getApparentSize(taxon, remainingCount),
    );
    const foldMargins = await scoreMargins(
      trainingReference,
      () => generateBatches(calibrationReads),
      silentContext,
    );
    // The fold's index is freed before the evidence is allocated.
    reclaimMemory();
    for (const margins of foldMargins) {
      evidenceParts.push(extractCometaEvidence(taxonomy, foldSizes, margins));
      releaseArrays(margins.scores, margins.runnerUpScores, margins.probes);
    }
  }
  reclaimMemory();
  const fitted = buildCalibration(
    labelled,
    folds.flat().map(getReadOrigin),
    evidenceParts,
    THRESHOLD,
    context,
  );
  if ('skipReason' in fitted) return fitted;
  const { calibration, documents } = fitted;
  return { model: { calibration, sizes: Array.from(sizes) }, threshold: THRESHOLD, documents };
}
