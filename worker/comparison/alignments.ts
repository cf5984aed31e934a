import { COMPARE_LIMITS, type CompareParams, type Scoring } from '../contract/jobs/compare.ts';
import type { AlignmentEstimate, AlignmentSummary } from '../contract/data/comparison.ts';
import { divideOrZero } from '../contract/common/format.ts';
import { packSequences } from '../io/batch.ts';
import type { JobContext } from '../runtime/context.ts';
import { ThreadPool } from '../runtime/pool.ts';
import { resolveThreadEntry } from '../runtime/threads.ts';
import { Random } from '../runtime/random.ts';
import type { AlignmentApi } from './alignments.thread.ts';
import { createAllPairs, countPairs, getPartner, samplePairs, type PairSet } from './pairs.ts';

/**
 * Used only for the time estimate. The decision to sample depends on the cell count, so it is
 * machine-independent.
 */
const CELLS_PER_THREAD_SECOND = 1.1e10;
/** Preparing an alignment costs as much as this many more rows of its matrix. */
const OVERHEAD_ROWS = 200;
/** Largest dynamic-programming cell count aligned without sampling: about three minutes on two cores. */
const MAX_UNSAMPLED_CELLS = 4e12;
const SAMPLE_CELLS = 2.5e11;
const SAMPLE_PAIRS = { min: 500, max: 100_000 };

/** `cells` is the sum, over all pairs, of the product of their lengths. */
export function estimateAlignment(
  size: number,
  cells: number,
  threads: number,
  maxPairs?: number,
): AlignmentEstimate {
  const totalPairs = countPairs(size);
  const isWithinLimits = cells <= MAX_UNSAMPLED_CELLS && totalPairs <= COMPARE_LIMITS.alignedPairs;
  const sampleSize = Math.min(
    SAMPLE_PAIRS.max,
    Math.max(SAMPLE_PAIRS.min, Math.round((totalPairs * SAMPLE_CELLS) / cells)),
  );
  const pairs = Math.min(totalPairs, maxPairs ?? (isWithinLimits ? totalPairs : sampleSize));
  const overheadCells = OVERHEAD_ROWS * Math.sqrt(cells * totalPairs);
  return {
    pairs,
    sampled: pairs < totalPairs,
    secondsForAll: (cells + overheadCells) / CELLS_PER_THREAD_SECOND / threads,
  };
}

export interface AlignmentPlan {
  pairs: PairSet;
  summary: AlignmentSummary;
  /** Estimated duration for `pairs`. */
  seconds: number;
}

export function planAlignment(
  sequences: Uint8Array[],
  params: CompareParams,
  threads: number,
): AlignmentPlan {
  const { match, mismatch, gapOpen, gapExtend, seed } = params;
  const size = sequences.length;
  let [cells, bases] = [0, 0];
  for (const { length } of sequences) {
    cells += length * bases;
    bases += length;
  }
  const estimate = estimateAlignment(size, cells, threads, params.pairs);
  return {
    pairs: estimate.sampled ? samplePairs(size, estimate.pairs, new Random(seed)) : createAllPairs(size),
    summary: { ...estimate, scoring: { match, mismatch, gapOpen, gapExtend } },
    seconds: (estimate.secondsForAll * estimate.pairs) / countPairs(size),
  };
}

interface AlignmentScores {
  scores: Uint32Array;
  /** Alignment score of each sequence against itself. */
  selfScores: Uint32Array;
}

export async function alignPairs(
  sequences: Uint8Array[],
  pairs: PairSet,
  scoring: Scoring,
  context: Pick<JobContext, 'threads' | 'progress'>,
): Promise<AlignmentScores> {
  const { size, count, starts } = pairs;
  const scores = new Uint32Array(count);
  const selfScores = new Uint32Array(size);
  const packed = packSequences(sequences);
  const pool = new ThreadPool<AlignmentApi>(
    resolveThreadEntry('alignments', import.meta.url),
    Math.min(context.threads, size),
  );
  try {
    await pool.runOnEachThread((thread) => thread.open(packed, scoring));
    // Longest rows are scheduled first, to balance the load at the end.
    const queries = [...sequences.keys()].reverse();
    const rows = pool.map(queries, async (thread, i) => {
      const targets = Uint16Array.from({ length: starts[i + 1] - starts[i] }, (_, offset) =>
        getPartner(pairs, i, starts[i] + offset),
      );
      const row = await thread.row(i, targets);
      scores.set(row.scores, starts[i]);
      selfScores[i] = row.selfScore;
      return targets.length;
    });
    let completedPairs = 0;
    for await (const alignedCount of rows)
      context.progress((completedPairs += alignedCount) / count, 'Aligning pairs');
  } finally {
    await pool.close();
  }
  return { scores, selfScores };
}

/** Returns 0 for identical sequences and 1 for an alignment score of 0. */
export const computeDissimilarity = (score: number, selfA: number, selfB: number) =>
  1 - divideOrZero(2 * score, selfA + selfB);

export function computeDissimilarities(
  pairs: PairSet,
  { scores, selfScores }: AlignmentScores,
): Float64Array {
  const dissimilarities = new Float64Array(pairs.count);
  for (let i = 0; i < pairs.size; i++) {
    for (let pair = pairs.starts[i]; pair < pairs.starts[i + 1]; pair++) {
      dissimilarities[pair] = computeDissimilarity(
        scores[pair],
        selfScores[i],
        selfScores[getPartner(pairs, i, pair)],
      );
    }
  }
  return dissimilarities;
}
