/** Confidence for CoMeta's calls on marker genes, from its match scores and probes. */
import * as z from 'zod';
import { ProbeField, PROBE_WORDS, type Margins } from './score/margins.ts';
import { DEFAULT_CUTOFF } from '../../contract/data/cometa.ts';
import { ROOT, type Taxonomy } from '../../contract/data/taxonomy.ts';
import {
  allocateEvidence,
  calibrationSchema,
  computeLogRatio,
  createCalibrator,
  defineFeatures,
  MIN_LONG_READ_LENGTH,
  type Evidence,
} from '../calibration/calibration.ts';
import { MAX_INFORMATIVE_SIZE } from '../calibration/clade-sizes.ts';

/** Stored as JSON with the classifier. */
export const cometaCalibrationSchema = z.object({
  calibration: calibrationSchema,
  /** Number of reference sequences in each taxon's clade. */
  sizes: z.array(z.number()),
});
export type CometaCalibration = z.output<typeof cometaCalibrationSchema>;

/** Stored calibrations depend on the order of the features and on each formula. */
export const { Feature, FEATURE_COUNT } = defineFeatures([
  'distance',
  'sqrtPredictionDistance',
  'sqrtExcessDistance',
  'logLength',
  'logLengthByDistance',
  'distanceBySize',
  'excessBySize',
  'logMargin',
  'marginBySize',
  'lineageMargin',
  'hasNoRunnerUp',
  'marginByRunnerUpSize',
  'fractionOfParent',
  'matchedProbes',
  'logAbsentProbes',
  'absentProbeRatio',
  'gapsBySize',
  'gapsPerSize',
  'sqrtVote',
  'voteRatio',
  'likelihoodMargin',
  'meanLikelihood',
  'isExact',
  'isExactPerSize',
  'logExcessBases',
  'distanceRatio',
]);
/** Approximate number of bases per independent observation: overlapping k-mers match or mismatch together. */
const INDEPENDENT_SPAN_BASES = 24;

const computeSignedLog = (value: number) => Math.sign(value) * Math.log1p(Math.abs(value));
const computeLogSize = (size: number) => Math.log(Math.min(size, MAX_INFORMATIVE_SIZE) || 1);

/**
 * Returns the deepest ancestor of the prediction whose match rate reaches `DEFAULT_CUTOFF`. Reads of other
 * genes do not reach it.
 */
function truncateToCutoff({ parents, depths, height }: Taxonomy, margins: Margins, record: number): number {
  const minScore = (margins.lengths[record] * DEFAULT_CUTOFF) / 100;
  let taxon = margins.taxa[record];
  while (taxon !== ROOT && margins.scores[record * height + depths[taxon] - 1] < minScore)
    taxon = parents[taxon];
  return taxon;
}

export function extractCometaEvidence(
  taxonomy: Taxonomy,
  sizes: ArrayLike<number>,
  margins: Margins,
): Evidence {
  const { parents, depths, height } = taxonomy;
  const { lengths, scores, runnerUpScores, probes } = margins;
  const evidence = allocateEvidence(lengths.length, height, FEATURE_COUNT);
  const { features } = evidence;
  for (let record = 0; record < lengths.length; record++) {
    const prediction = (evidence.taxa[record] = truncateToCutoff(taxonomy, margins, record));
    const length = lengths[record];
    evidence.isLongRead[record] = Number(length >= MIN_LONG_READ_LENGTH);
    const logLength = Math.log(length);
    const spanCount = length / INDEPENDENT_SPAN_BASES;
    const rowOffset = record * height;
    const unmatchedByPrediction = length - scores[rowOffset + depths[prediction] - 1];
    // Bases that no reference at all covers are mostly sequencing errors.
    const unmatchedByAll = length - scores[rowOffset];
    const runnerUp = margins.runnerUps[record];
    for (let taxon = prediction; taxon !== ROOT; taxon = parents[taxon]) {
      const slot = rowOffset + depths[taxon] - 1;
      const unmatchedBases = length - scores[slot];
      const sqrtDistance = Math.sqrt(unmatchedBases / length);
      const inverseSize = 1 / sizes[taxon];
      const logSize = computeLogSize(sizes[taxon]);
      const margin = scores[slot] - runnerUpScores[slot];
      // One mismatch removes one base from the score, but two within k remove all bases between them, so the
      // margin saturates.
      const saturatedMargin = margin / (margin + 2);
      let maxRunnerUpScore = 0;
      for (let ancestorSlot = rowOffset; ancestorSlot <= slot; ancestorSlot++)
        maxRunnerUpScore = Math.max(maxRunnerUpScore, runnerUpScores[ancestorSlot]);
      const probeOffset = slot * PROBE_WORDS;
      // A short match can fall between the probes.
      const matched = probes[probeOffset + ProbeField.matched] + 0.01;
      const absentFraction = matched - probes[probeOffset + ProbeField.containment];
      const logGapCount = Math.log1p((1 - probes[probeOffset + ProbeField.containment]) * spanCount);
      const vote = probes[probeOffset + ProbeField.vote];
      const likelihood = probes[probeOffset + ProbeField.likelihood];
      const likelihoodMargin = runnerUpScores[slot]
        ? likelihood - probes[probeOffset + ProbeField.runnerUpLikelihood]
        : 0;

      const offset = slot * FEATURE_COUNT;
      features[offset + Feature.distance] = unmatchedBases / length;
      features[offset + Feature.sqrtPredictionDistance] = Math.sqrt(unmatchedByPrediction / length);
      features[offset + Feature.sqrtExcessDistance] = Math.sqrt((unmatchedBases - unmatchedByAll) / length);
      features[offset + Feature.logLength] = logLength;
      features[offset + Feature.logLengthByDistance] = logLength * sqrtDistance;
      features[offset + Feature.distanceBySize] = sqrtDistance * logSize;
      features[offset + Feature.excessBySize] = Math.log1p(unmatchedBases - unmatchedByAll) * logSize;
      features[offset + Feature.logMargin] = Math.log1p(margin);
      features[offset + Feature.marginBySize] = saturatedMargin * logSize;
      features[offset + Feature.lineageMargin] = computeSignedLog((scores[slot] - maxRunnerUpScore) / 2);
      features[offset + Feature.hasNoRunnerUp] = Number(runnerUpScores[slot] === 0);
      features[offset + Feature.marginByRunnerUpSize] =
        parents[runnerUp] === parents[taxon] ? saturatedMargin * computeLogSize(sizes[runnerUp]) : 0;
      features[offset + Feature.fractionOfParent] = sizes[taxon] / sizes[parents[taxon]];
      features[offset + Feature.matchedProbes] = matched;
      features[offset + Feature.logAbsentProbes] = Math.log1p(absentFraction * spanCount);
      features[offset + Feature.absentProbeRatio] = computeLogRatio(
        (matched - probes[probeOffset + ProbeField.runnerUpContainment]) * length,
        absentFraction * length,
      );
      features[offset + Feature.gapsBySize] = logGapCount * logSize;
      features[offset + Feature.gapsPerSize] = logGapCount * inverseSize;
      features[offset + Feature.sqrtVote] = Math.sqrt(vote);
      features[offset + Feature.voteRatio] = computeLogRatio(
        vote * length,
        probes[probeOffset + ProbeField.runnerUpVote] * length,
      );
      features[offset + Feature.likelihoodMargin] = computeSignedLog(2 * likelihoodMargin * spanCount);
      features[offset + Feature.meanLikelihood] = likelihood / matched;
      features[offset + Feature.distanceRatio] = Math.min(
        1,
        unmatchedBases / (length - maxRunnerUpScore || 1),
      );
      const isExact = Number(unmatchedBases === 0 && margin > 0);
      features[offset + Feature.isExact] = isExact;
      features[offset + Feature.isExactPerSize] = isExact * inverseSize;
      features[offset + Feature.logExcessBases] = Math.log1p(unmatchedBases - unmatchedByAll);
    }
  }
  return evidence;
}

/** Returns a function that overwrites `Calls.confidence` with calibrated probabilities. */
export function createCometaCalibrator({ calibration, sizes }: CometaCalibration, taxonomy: Taxonomy) {
  const calibrate = createCalibrator(calibration, taxonomy);
  return (margins: Margins, confidence: Uint8Array): void =>
    calibrate(extractCometaEvidence(taxonomy, sizes, margins), confidence.fill(0));
}
