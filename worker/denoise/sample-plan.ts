/** The steps of planning that read one sample's first reads. They run in worker threads. */
import { InputError } from '../contract/common/failure.ts';
import { formatPercent } from '../contract/common/format.ts';
import type { Sample } from '../contract/data/files.ts';
import { describePrimers, type Primer } from '../contract/data/preprocessing.ts';
import type { DetectedPrimer } from '../preprocess/known-primers.ts';
import {
  createBasicPlan,
  detectTablePrimers,
  listDetectionEnds,
  type RecordEnds,
} from '../preprocess/plan.ts';
import { preprocessReads, RecordFlag } from '../preprocess/preprocessor.ts';
import { copyReads, listMates, readProbe } from '../preprocess/probe.ts';
import { createReadQc } from '../preprocess/read-qc.ts';
import { countPrimers, type FilterPlan } from './read-filter.ts';
import { detectReadKind } from './read-kind.ts';
import { listStartKmers } from './start-sites.ts';
import { listUnmergedReads } from './truncation.ts';

/** A sample has the study's primers if this fraction of its reads do. Otherwise they were cut beforehand. */
const MIN_PRIMER_FRACTION = 0.1;
/** Both primers are required if this fraction of the records that have one have both. */
const MIN_BOTH_PRIMERS_FRACTION = 0.6;
/** A sample belongs to another primer set if the study's is found under this often, relative to its own. */
const MIN_RELATIVE_FRACTION = 0.2;

const MIN_START_READS = 100;

export const createSampleError = ({ name, lanes }: Sample, cause: string) =>
  new InputError(`sample "${name}" cannot be denoised: ${cause}`, { file: lanes[0][0] });

/** Returns the kind of a sample's reads, and the table's primers in them. */
export async function surveySample(sample: Sample) {
  const probe = await readProbe(sample);
  const ends = listDetectionEnds(probe, createBasicPlan(probe));
  const primers = detectTablePrimers(ends);
  return { probe, ends, primers, kind: detectReadKind(probe, primers.length > 0) };
}

/** Like `surveySample`, but keeps of the reads only the ends of the first `pooledCount`. */
export async function surveyStudySample(sample: Sample, pooledCount: number) {
  const { kind, primers, ends } = await surveySample(sample);
  return {
    kind,
    primers,
    pooledEnds: ends.slice(0, pooledCount).map(([a, b]): RecordEnds => [a.slice(), b.slice()]),
  };
}

/**
 * Plans `sample` with the study's `primers`, or throws if its `detectedPrimers` are another set. It also returns what
 * the study-wide choices need of its first `pooledCount` reads.
 */
export async function planSample(
  sample: Sample,
  detectedPrimers: DetectedPrimer[],
  primers: Primer[],
  pooledCount: number,
) {
  const probe = await readProbe(sample);
  const preprocess = { ...createBasicPlan(probe), primers };
  const reads = preprocessReads(preprocess, copyReads(probe));
  const getFraction = (predicate: (flag: number) => number | boolean) =>
    reads.flags.filter(predicate).length / Math.max(1, reads.count);
  const own = detectedPrimers.filter(({ fraction }) => fraction >= MIN_PRIMER_FRACTION);
  const getStudyFraction = ({ isReverse }: Primer) =>
    getFraction((flag) => flag & (isReverse ? RecordFlag.reversePrimer : RecordFlag.forwardPrimer));
  const isForeign = (primer: Primer & { fraction: number }) =>
    primers.some(({ isReverse }) => isReverse === primer.isReverse) &&
    getStudyFraction(primer) < MIN_RELATIVE_FRACTION * primer.fraction;
  if (own.some(isForeign)) {
    throw createSampleError(
      sample,
      `the study mixes primer sets. Its reads have ${describePrimers(own)}, and the study’s are ${describePrimers(primers)}. Denoise each primer set in a run of its own.`,
    );
  }
  const primedFraction = getFraction(countPrimers);
  const hasBoth =
    getFraction((flag) => countPrimers(flag) === 2) >= MIN_BOTH_PRIMERS_FRACTION * primedFraction;
  const minPrimerCount = primedFraction < MIN_PRIMER_FRACTION ? 0 : 1 + +hasBoth;
  const isMixed = [...Map.groupBy(own, ({ isReverse }) => isReverse).values()].some(
    (group) => group.length > 1,
  );
  const warnings = isMixed
    ? [
        `The reads mix primer sets: ${describePrimers(own)}. Only the ${formatPercent(primedFraction, 0)} with ${describePrimers(primers)} are denoised. Give --primers to denoise another set.`,
      ]
    : [];
  // Where the primers were cut beforehand, a search for them could only find chance matches.
  if (minPrimerCount === 0) preprocess.primers = [];
  const plan: FilterPlan = { preprocess, minPrimerCount, truncation: [] };
  const firstMates = listMates(reads, 0);
  return {
    plan,
    qc: createReadQc(probe, preprocess),
    warnings,
    lacksPrimers: reads.count > 0 && minPrimerCount === 0,
    startKmers: listStartKmers(firstMates.slice(0, Math.max(pooledCount, MIN_START_READS))),
    unmergedReads: Array.from({ length: reads.mates }, (_, mate) =>
      listUnmergedReads(reads, mate, pooledCount),
    ),
    unprimedReads: firstMates.slice(0, minPrimerCount ? 0 : pooledCount).map((bases) => bases.slice()),
  };
}
