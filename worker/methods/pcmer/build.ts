import { join } from 'node:path';
import type { BuildOutput } from '../../classifier/method.ts';
import { DEFAULT_THRESHOLD, getRankIndices } from '../calibration/calibration.ts';
import { buildCalibration } from '../calibration/build-calibration.ts';
import { getCalibrationSkipReason, type SequenceLabels } from '../calibration/calibration-reads.ts';
import type { BuildParams } from '../../contract/jobs/build.ts';
import { ENCODING_TITLES, MAX_ENCODING_K } from '../../contract/data/encoding.ts';
import { InputError } from '../../contract/common/failure.ts';
import { formatPercent } from '../../contract/common/format.ts';
import { MODEL_TITLES } from '../../contract/data/pcmer.ts';
import { ROOT } from '../../contract/data/taxonomy.ts';
import { createSubtaskContext, type JobContext } from '../../runtime/context.ts';
import { Heap } from '../../runtime/heap.ts';
import { writeArrays } from '../../storage/array-file.ts';
import type { Reference } from '../../taxonomy/reference.ts';
import { findRank } from '../../taxonomy/tree.ts';
import { MB } from '../../runtime/memory.ts';
import { chooseFeatureCount, allocateIndex } from './feature-index.ts';
import { FIRST_THREAD_BYTES, startClassifierPool } from './classifier-pool.ts';
import { trainModel, type LearningSettings } from './learning.ts';
import { loadLibrary } from './library.ts';
import { scoreCalibrationReads, takeEvidence, type ScoredReads } from './calibration-scoring.ts';
import { MATCH_CUTOFF } from './prior-distance.ts';
import { INDEX_FILE, LIBRARY_FILE, MODEL_FILE, SETTINGS_DOCUMENT, type PcmerSettings } from './stored.ts';

/** Memory of the calibration reads, from about 2,000 reference sequences. */
const CALIBRATION_BYTES = 32 * MB;
/** The resident set may grow by this much between choosing the index's size and starting its threads. */
const PLAN_SLACK_BYTES = 8 * MB;
/** About 100,000 genes, whose index takes over a second to compute on two cores. */
const MIN_STORED_TILE_COUNT = 200;
const NEIGHBOURS_K = MAX_ENCODING_K;
/** With a smaller k, one gene contains so many of the features that they no longer identify its relatives. */
const MIN_USEFUL_K = 13;
const LEARNER_K = { pcmer: 12, fcgr: 6, walkim: 1 };

function getLearningSettings({
  model,
  encoding,
  strand,
  k,
  primers,
  readLength,
}: BuildParams): LearningSettings | undefined {
  if (model !== 'neighbours')
    return {
      learner: model,
      encoding,
      strand,
      k: k ?? LEARNER_K[encoding],
      window: primers ? undefined : readLength,
    };
  if (encoding !== 'pcmer')
    throw new InputError(
      `The neighbours model supports only the PC-mer encoding. For ${ENCODING_TITLES[encoding]}, choose a learner (--model).`,
    );
  if (k && k > MAX_ENCODING_K) throw new InputError(`For PC-mer, k must be from 1 to ${MAX_ENCODING_K}.`);
  return undefined;
}

/** Returns the reference with each label truncated to `rank`. */
function truncateLabels(reference: Reference, rank: string | undefined): Reference {
  if (!rank) return reference;
  const { taxonomy } = reference;
  const maxRankIndex = taxonomy.rankOrder.indexOf(findRank(taxonomy, rank));
  const rankIndices = getRankIndices(taxonomy);
  const findAncestor = (taxon: number): number =>
    taxon !== ROOT && rankIndices[taxon] > maxRankIndex ? findAncestor(taxonomy.parents[taxon]) : taxon;
  return { ...reference, taxa: reference.taxa.map(findAncestor), batches: () => reference.batches() };
}

interface PreparedClassifier {
  output: BuildOutput;
  settings: PcmerSettings;
  labels: SequenceLabels;
  scored: { skipReason: string } | ScoredReads;
}

/**
 * Writes the classifier's .bin files and scores the calibration reads. The result refers to neither the
 * library nor the index, so that their memory is free for fitting.
 */
async function prepareClassifier(
  fullReference: Reference,
  params: BuildParams,
  directory: string,
  context: JobContext,
): Promise<PreparedClassifier> {
  const { seed, model, encoding } = params;
  const learning = getLearningSettings(params);
  const k = learning?.k ?? params.k ?? NEIGHBOURS_K;
  if (!learning && k < MIN_USEFUL_K)
    context.warn(
      `With k below ${MIN_USEFUL_K}, the neighbours model often misses a read’s nearest references.`,
    );
  const reference = truncateLabels(fullReference, params.rank);
  const { taxonomy, taxa, ids } = reference;
  const heap = new Heap();
  const { library, ...examples } = await loadLibrary(
    reference,
    params.primers,
    heap,
    createSubtaskContext(context, 0, 0.05),
  );
  const calibrationBytes = params.calibrate ? CALIBRATION_BYTES * Math.min(1, ids.length / 2000) : 0;
  const labelled = { taxonomy, taxa, ids, ...examples };
  const featureCount = chooseFeatureCount(
    library,
    context.memory,
    calibrationBytes + FIRST_THREAD_BYTES + PLAN_SLACK_BYTES,
  );
  const index = { k: learning ? NEIGHBOURS_K : k, featureCount };
  const settings: PcmerSettings = { index, learning };
  const summary = [
    ENCODING_TITLES[encoding],
    encoding !== 'walkim' && `k = ${k}`,
    MODEL_TITLES[model].toLowerCase(),
  ];
  const output: BuildOutput = {
    k,
    summary: summary.filter(Boolean).join(', '),
    documents: { [SETTINGS_DOCUMENT]: settings },
  };
  writeArrays(join(directory, LIBRARY_FILE), library);

  const trainingEnd = learning ? 0.5 : 0.05;
  if (learning) {
    const { arrays } = await trainModel(
      labelled,
      learning,
      seed,
      createSubtaskContext(context, 0.05, trainingEnd),
      'Training',
    );
    writeArrays(join(directory, MODEL_FILE), arrays);
  }

  const labels = { taxonomy, taxa, ids, examples: labelled.examples };
  const skipReason = params.calibrate
    ? getCalibrationSkipReason(labelled)
    : 'calibration was turned off (--no-calibrate)';
  const featureIndex = allocateIndex(library, index, heap);
  const { tileCount, tileBytes, tilesAddress } = featureIndex;
  const storesIndex = tileCount >= MIN_STORED_TILE_COUNT;
  if (skipReason && !storesIndex) return { output, settings, labels, scored: { skipReason } };
  const pool = await startClassifierPool(
    { index: featureIndex, taxonomy, taxa, acceptsAnyMatch: false },
    heap,
    createSubtaskContext(context, trainingEnd, trainingEnd + 0.05),
    calibrationBytes,
  );
  try {
    if (storesIndex) {
      const tiles = new Uint8Array(heap.memory.buffer, tilesAddress, tileCount * tileBytes);
      writeArrays(join(directory, INDEX_FILE), { tiles });
      settings.hasStoredIndex = true;
    }
    const scoringContext = createSubtaskContext(context, trainingEnd + 0.05, 0.92);
    const scored = skipReason
      ? { skipReason }
      : await scoreCalibrationReads(pool, labelled, { learning, seed, directory }, scoringContext);
    return { output, settings, labels, scored };
  } finally {
    await pool.close();
  }
}

export async function buildPcmerClassifier(
  reference: Reference,
  params: BuildParams,
  directory: string,
  context: JobContext,
): Promise<BuildOutput> {
  const { output, settings, labels, scored } = await prepareClassifier(reference, params, directory, context);
  const fitted =
    'skipReason' in scored
      ? scored
      : buildCalibration(
          labels,
          scored.origins,
          [takeEvidence(scored, labels.taxonomy.height)],
          DEFAULT_THRESHOLD,
          context,
        );
  if ('skipReason' in fitted) {
    context.warn(
      `This classifier is not calibrated, because ${fitted.skipReason}. A read’s confidence is its identity to the ` +
        `nearest reference, reduced if another genus is almost as near. It is not a probability, and the default threshold is ${formatPercent(MATCH_CUTOFF, 0)}.`,
    );
    return output;
  }
  return {
    ...output,
    documents: { ...fitted.documents, [SETTINGS_DOCUMENT]: { ...settings, calibration: fitted.calibration } },
  };
}
