/** Fits a calibration, for any method, on the evidence extracted from calibration reads. */
import { isInClade, ROOT } from '../../contract/data/taxonomy.ts';
import { computeSigmoid, fitLogistic } from '../../statistics/logistic.ts';
import { releaseArrays } from '../../runtime/memory.ts';
import {
  createLabelDepthFilter,
  findSingletonRanks,
  type ReadOrigin,
  type SequenceLabels,
} from './calibration-reads.ts';
import {
  allocateEvidence,
  getRankIndices,
  predictLogOdds,
  type Calibration,
  type Evidence,
  type LogisticModel,
} from './calibration.ts';

/**
 * Multiplied by the number of reads per source sequence: reads from one sequence are correlated, so more of
 * them must not weaken the regularisation.
 */
const L2_PENALTY = 0.5;
/** Retained reads are nearly separable from held-out ones, and a stronger penalty would cap their confidence. */
const SOURCE_MATCH_L2_PENALTY = 0.02;
/**
 * `maxDistance` is this quantile of distance among correct predictions, and at least MAX_DISTANCE_FLOOR, the
 * distance of a noisy read.
 */
const MAX_DISTANCE_QUANTILE = 0.999;
const MAX_DISTANCE_FLOOR = 0.05;
/** Required precision of the held-out reads that pass the default threshold: 95%, plus sampling error. */
const MIN_PRECISION = 0.96;
/** With fewer long calibration reads, the short-read model serves both. */
const MIN_LONG_READ_COUNT = 300;
/** Held-out precision is informative if this many sequences are classified correctly without themselves. */
const MIN_CORRECT_SOURCE_COUNT = 100;
/** The model of a rank at which no held-out read was classified correctly. */
const ZERO_PROBABILITY_MODEL = { intercept: -20, weights: [], maxDistance: 1 };

interface Observations extends Pick<Evidence, 'features' | 'width'> {
  offsets: number[];
  outcomes: boolean[];
}

/** Copies `part` into `joined` from `firstRecord`, and releases its features. */
export function moveEvidence(part: Evidence, joined: Evidence, firstRecord: number): void {
  joined.isLongRead.set(part.isLongRead, firstRecord);
  joined.taxa.set(part.taxa, firstRecord);
  joined.features.set(part.features, firstRecord * (joined.features.length / joined.taxa.length));
  releaseArrays(part.features);
}

export function concatenateEvidence(parts: Evidence[], height: number): Evidence {
  if (parts.length === 1) return parts[0];
  const joined = allocateEvidence(
    parts.reduce((sum, { taxa }) => sum + taxa.length, 0),
    height,
    parts[0].width,
  );
  let record = 0;
  for (const part of parts) {
    moveEvidence(part, joined, record);
    record += part.taxa.length;
  }
  return joined;
}

function fitModel(observations: Observations, penalty: number): LogisticModel | null {
  const { features, offsets, outcomes } = observations;
  const correctOffsets = offsets.filter((_, i) => outcomes[i]);
  if (correctOffsets.length === 0) return null;
  const distances = Float32Array.from(correctOffsets, (offset) => features[offset]).sort();
  const maxDistance = Math.max(
    MAX_DISTANCE_FLOOR,
    distances[Math.floor(MAX_DISTANCE_QUANTILE * distances.length)],
  );
  return { ...fitLogistic(observations, penalty), maxDistance };
}

/**
 * Lowers the intercept until the observations that pass `threshold` have MIN_PRECISION. That is necessary at a
 * rank where most of them pass narrowly, such as species in a short region.
 */
function enforcePrecision(
  model: LogisticModel,
  observations: Observations,
  threshold: number,
): LogisticModel {
  const { features, offsets, outcomes } = observations;
  const thresholdLogOdds = Math.log(threshold / (1 - threshold));
  const passing = offsets
    .map((offset, i) => ({
      excess: predictLogOdds(model, features, offset) - thresholdLogOdds,
      isCorrect: outcomes[i],
    }))
    .filter(({ excess }) => excess >= 0)
    .sort((a, b) => a.excess - b.excess);
  let correctCount = passing.filter(({ isCorrect }) => isCorrect).length;
  let shift = 0;
  for (let i = 0; correctCount < MIN_PRECISION * (passing.length - i); i++) {
    shift = passing[i].excess;
    correctCount -= Number(passing[i].isCorrect);
  }
  return { ...model, intercept: model.intercept - shift };
}

/** Returns the precision of the observations that pass `threshold`, or NaN if none does. */
function computePrecision(
  model: LogisticModel,
  { features, offsets, outcomes }: Observations,
  threshold: number,
) {
  const passing = outcomes.filter(
    (_, i) => computeSigmoid(predictLogOdds(model, features, offsets[i])) >= threshold,
  );
  return passing.filter(Boolean).length / passing.length;
}

export function fitCalibration(
  labelled: SequenceLabels,
  calibrationReads: ReadOrigin[],
  { taxa: predictions, features, width, isLongRead }: Evidence,
  threshold: number,
): Calibration {
  const { taxonomy, taxa } = labelled;
  const { parents, depths, height, rankOrder } = taxonomy;
  const isLabelledAt = createLabelDepthFilter(labelled);
  const rankIndices = getRankIndices(taxonomy);
  const singletonRanks = findSingletonRanks(labelled);
  const createObservations = (): Observations => ({ features, width, offsets: [], outcomes: [] });
  const ranks = rankOrder.map((rank) => ({
    isSingletonRank: singletonRanks.includes(rank),
    heldOut: createObservations(),
    shortHeldOut: createObservations(),
    /** Indexed by `isLongRead`. */
    sourceMatch: [createObservations(), createObservations()],
    correctSources: new Set<number>(),
  }));
  calibrationReads.forEach(({ kind, source }, record) => {
    if (kind === 'check') return;
    for (let taxon = predictions[record]; taxon !== ROOT; taxon = parents[taxon]) {
      if (!isLabelledAt(source, rankIndices[taxon])) continue;
      const rank = ranks[rankIndices[taxon]];
      const isCorrect = isInClade(taxonomy, taxa[source], taxon);
      const addObservation = ({ offsets, outcomes }: Observations, outcome: boolean) => {
        offsets.push((record * height + depths[taxon] - 1) * width);
        outcomes.push(outcome);
      };
      if (taxon === predictions[record])
        addObservation(
          rank.sourceMatch[isLongRead[record]],
          isCorrect && (kind === 'retained' || rank.isSingletonRank),
        );
      if (kind === 'retained') continue;
      addObservation(rank.heldOut, isCorrect);
      if (rank.isSingletonRank && !isLongRead[record]) addObservation(rank.shortHeldOut, isCorrect);
      if (isCorrect) rank.correctSources.add(source);
    }
  });
  const readsPerSource = calibrationReads.length / new Set(calibrationReads.map(({ source }) => source)).size;
  return ranks.map(
    ({ isSingletonRank, heldOut, shortHeldOut, correctSources, sourceMatch: [short, long] }) => {
      const model = fitModel(heldOut, L2_PENALTY * readsPerSource);
      const sourceMatch = (long.offsets.length < MIN_LONG_READ_COUNT ? [short] : [short, long]).map(
        (observations) => fitModel(observations, SOURCE_MATCH_L2_PENALTY * readsPerSource),
      );
      const isUnresolved =
        correctSources.size >= MIN_CORRECT_SOURCE_COUNT &&
        sourceMatch[0] &&
        computePrecision(sourceMatch[0], shortHeldOut, threshold) < MIN_PRECISION;
      return {
        ...(model ? enforcePrecision(model, heldOut, threshold) : ZERO_PROBABILITY_MODEL),
        sourceMatch,
        isSingletonRank,
        maxShortReadPercent: isUnresolved ? Math.round(100 * threshold) - 1 : undefined,
      };
    },
  );
}
