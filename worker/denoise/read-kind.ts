/** Decides from a sample's first reads whether it can be denoised. */
import type { ReadKind } from '../contract/jobs/denoise.ts';
import { createBasicPlan, listRecordEnds } from '../preprocess/plan.ts';
import { preprocessReads, type Reads } from '../preprocess/preprocessor.ts';
import { copyReads, getMedianLength, listMates } from '../preprocess/probe.ts';
import { sumExpectedErrors } from './read-filter.ts';
import { MAX_SHORT_READ_LENGTH } from './truncation.ts';

/** With fewer reads, amplicons cannot be told from shotgun reads. */
export const MIN_PROBE_READS = 20;
/** Long reads with more expected errors, at the median, have too few exact copies to denoise. */
const MAX_MEDIAN_ERRORS = 1.5;
const MAX_COMPARED_READS = 150;
const MOTIF = { length: 12, window: 48, minFraction: 0.08, minCount: 4 };
const SHARED_PREFIX = { length: 24, minFraction: 0.5 };

/** Amplicon reads start at the same site: many share their first bases, or a motif near their start. */
function startAtOneSite(reads: Uint8Array[]): boolean {
  const heads = reads.map((bases) => String.fromCharCode(...bases.subarray(0, MOTIF.window)));
  const byPrefix = Map.groupBy(heads, (head) => head.slice(0, SHARED_PREFIX.length));
  if (heads.length - byPrefix.size >= SHARED_PREFIX.minFraction * heads.length) return true;
  const motifCounts = new Map<string, number>();
  for (const head of heads) {
    const motifs = Array.from({ length: head.length - MOTIF.length + 1 }, (_, offset) =>
      head.slice(offset, offset + MOTIF.length),
    );
    for (const motif of new Set(motifs)) motifCounts.set(motif, (motifCounts.get(motif) ?? 0) + 1);
  }
  const minCount = Math.max(MOTIF.minCount, MOTIF.minFraction * heads.length);
  return motifCounts.entries().some(([motif, count]) => count >= minCount && new Set(motif).size > 2);
}

/** `hasPrimers`: whether primers were detected in `probe`. */
export function detectReadKind(probe: Reads, hasPrimers: boolean): ReadKind {
  if (probe.count === 0) return 'amplicons';
  if (!probe.qualities) return 'no-qualities';
  const reads = preprocessReads(createBasicPlan(probe), copyReads(probe));
  const heads = listRecordEnds(reads, MAX_COMPARED_READS).map(([head]) => head);
  if (!hasPrimers && heads.length >= MIN_PROBE_READS && !startAtOneSite(heads)) return 'shotgun';
  if (probe.mates === 2 || getMedianLength(reads) <= MAX_SHORT_READ_LENGTH) return 'amplicons';
  const errors = Float64Array.from(listMates({ ...reads, bases: reads.qualities! }, 0), (qualities) =>
    sumExpectedErrors(qualities, 0, qualities.length),
  ).sort();
  return errors[errors.length >> 1] > MAX_MEDIAN_ERRORS ? 'noisy-long-reads' : 'amplicons';
}
