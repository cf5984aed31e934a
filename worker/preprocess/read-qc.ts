/** Quality by position and the length distribution of a sample's first reads. */
import type { PreprocessPlan, QualityProfile, ReadQc } from '../contract/data/preprocessing.ts';
import type { GeneFilter } from './gene-filter.ts';
import { createTrimCounts, preprocessReads, type Reads } from './preprocessor.ts';
import { copyReads, listMates } from './probe.ts';

const MAX_BINS = 320;
const SCORE_COUNT = 94;
/** Positions that fewer than this fraction of the reads reach are not profiled. */
const MIN_READ_FRACTION = 0.05;

function profileQualities(reads: Uint8Array[], phredOffset: number): QualityProfile {
  const lengths = Uint32Array.from(reads, (read) => read.length).sort();
  const length = lengths[Math.floor((1 - MIN_READ_FRACTION) * lengths.length)] ?? 0;
  const binWidth = Math.max(1, Math.ceil(length / MAX_BINS));
  const binCount = Math.ceil(length / binWidth);
  const histograms = new Uint32Array(binCount * SCORE_COUNT);
  for (const read of reads) {
    for (let position = 0, end = Math.min(length, read.length); position < end; position++)
      histograms[((position / binWidth) | 0) * SCORE_COUNT + Math.max(0, read[position] - phredOffset)]++;
  }
  const profile: QualityProfile = { positions: [], lowerQuartiles: [], means: [], upperQuartiles: [] };
  for (let bin = 0; bin < binCount; bin++) {
    const start = bin * SCORE_COUNT;
    let [total, scoreSum] = [0, 0];
    for (let score = 0; score < SCORE_COUNT; score++) {
      total += histograms[start + score];
      scoreSum += histograms[start + score] * score;
    }
    const findQuantile = (fraction: number) => {
      let score = 0;
      for (let count = histograms[start]; count < fraction * total; count += histograms[start + score])
        score++;
      return score;
    };
    profile.positions.push(bin * binWidth + 1);
    profile.lowerQuartiles.push(findQuantile(0.25));
    profile.means.push(Math.round((10 * scoreSum) / total) / 10);
    profile.upperQuartiles.push(findQuantile(0.75));
  }
  return profile;
}

/** Returns the QC record of a sample, with counts of zero. */
export function createReadQc(probe: Reads, plan: PreprocessPlan, geneFilter?: GeneFilter): ReadQc {
  const { qualities, mates } = probe;
  const { starts, count } = preprocessReads(plan, copyReads(probe), geneFilter);
  const lengthCounts = new Map<number, number>();
  for (let record = 0; record < count; record++) {
    const length = starts[(record + 1) * mates] - starts[record * mates];
    lengthCounts.set(length, (lengthCounts.get(length) ?? 0) + 1);
  }
  return {
    plan,
    qualities: Array.from({ length: qualities ? mates : 0 }, (_, mate) =>
      profileQualities(listMates({ ...probe, bases: qualities! }, mate), plan.phredOffset!),
    ),
    lengths: [...lengthCounts].sort(([a], [b]) => a - b),
    counts: createTrimCounts(),
  };
}
