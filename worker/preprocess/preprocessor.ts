/** The preprocessing stage: a pure function of a plan and a batch. It never removes a record. */
import type { PreprocessPlan, TrimCounts } from '../contract/data/preprocessing.ts';
import type { Batch } from '../io/batch.ts';
import { copyBytes } from '../runtime/heap.ts';
import { loadGeneFilter, type GeneFilter } from './gene-filter.ts';
import { CHUNK_BASES, CHUNK_RECORDS, getWorkspace, loadPrimer } from './kernel.ts';

/** What was found in a record, and cut or merged. */
export const RecordFlag = {
  forwardPrimer: 1,
  reversePrimer: 2,
  adapter: 4,
  tail: 8,
  overhang: 16,
  merged: 32,
} as const;

/** A trimmed record with fewer bases than this is counted as too short. */
export const MIN_INSERT_LENGTH = 32;
export const PHRED_33 = 33;

export type Reads = Pick<Batch, 'count' | 'mates' | 'bases' | 'starts' | 'qualities'>;

/** A merged pair has its fragment as the first mate, and an empty second mate. Qualities are Phred+33. */
export interface PreprocessedReads extends Reads {
  /** By record: bits of `RecordFlag`. */
  flags: Uint8Array;
}

function configureKernel(plan: PreprocessPlan, hasQualities: boolean, geneFilter?: GeneFilter): void {
  const { kernel, primers, clipLimits, workBuffer, qualityOffset } = getWorkspace();
  plan.primers.forEach(loadPrimer);
  clipLimits.fill(0);
  if (geneFilter && plan.overhangs.length) {
    loadGeneFilter(geneFilter);
    clipLimits.set(plan.overhangs.flatMap(({ median, max }) => [median, max]));
  }
  kernel.configurePreprocessing(
    primers.byteOffset,
    plan.primers.length,
    plan.primerWindow,
    clipLimits.byteOffset,
    workBuffer,
    qualityOffset,
    hasQualities,
  );
}

/** Returns the end of the longest run of records from `first` that fits one chunk. */
function findChunkEnd({ count, mates, starts }: Reads, first: number): number {
  const limit = starts[first * mates] + CHUNK_BASES;
  let end = first;
  for (let last = Math.min(count, first + CHUNK_RECORDS); end < last;) {
    const middle = (end + last + 1) >> 1;
    if (starts[middle * mates] <= limit) end = middle;
    else last = middle - 1;
  }
  return end;
}

/**
 * Trims and merges `reads`, overwriting their bases and qualities; `starts` is left unchanged. A record of over
 * `CHUNK_BASES` is a contig, and is kept whole. Overhangs are cut only with the reference's `geneFilter`.
 */
export function preprocessReads(
  plan: PreprocessPlan,
  reads: Reads,
  geneFilter?: GeneFilter,
): PreprocessedReads {
  const { count, mates, bases, qualities } = reads;
  const workspace = getWorkspace();
  const { kernel, memory, source, target, qualityOffset } = workspace;
  const excessOffset = (plan.phredOffset ?? PHRED_33) - PHRED_33;
  if (qualities && excessOffset)
    for (let i = 0; i < qualities.length; i++) qualities[i] = Math.max(PHRED_33, qualities[i] - excessOffset);
  configureKernel(plan, !!qualities, geneFilter);
  const starts = new Uint32Array(count * mates + 1);
  const flags = new Uint8Array(count);
  for (let first = 0, end: number; first < count; first = end) {
    end = findChunkEnd(reads, first);
    const isContig = end === first;
    if (isContig) end++;
    const rawStarts = reads.starts.subarray(first * mates, end * mates + 1);
    const [rawStart, rawEnd, origin] = [rawStarts[0], rawStarts.at(-1)!, starts[first * mates]];
    if (isContig) {
      for (const column of [bases, qualities]) column?.copyWithin(origin, rawStart, rawEnd);
      starts.set(
        rawStarts.map((offset) => offset - rawStart + origin),
        first * mates,
      );
      continue;
    }
    copyBytes(bases.subarray(rawStart, rawEnd), memory.subarray(source));
    if (qualities) copyBytes(qualities.subarray(rawStart, rawEnd), memory.subarray(source + qualityOffset));
    workspace.starts.set(rawStarts);
    const length = kernel.preprocessRecords(
      source - rawStart,
      workspace.starts.byteOffset,
      end - first,
      mates,
      target,
      origin,
      workspace.flags.byteOffset,
    );
    copyBytes(memory.subarray(target, target + length), bases.subarray(origin));
    if (qualities)
      copyBytes(memory.subarray(target + qualityOffset).subarray(0, length), qualities.subarray(origin));
    starts.set(workspace.starts.subarray(1, rawStarts.length), first * mates + 1);
    flags.set(workspace.flags.subarray(0, end - first), first);
  }
  const length = starts[count * mates];
  return {
    count,
    mates,
    starts,
    flags,
    bases: bases.subarray(0, length),
    qualities: qualities?.subarray(0, length),
  };
}

export function createTrimCounts(): TrimCounts {
  return { records: 0, primers: 0, adapters: 0, tails: 0, overhangs: 0, merged: 0, tooShort: 0 };
}

function countFlags(flags: Uint8Array, mask: number): number {
  let count = 0;
  for (let record = 0; record < flags.length; record++) count += Math.min(1, flags[record] & mask);
  return count;
}

function countShortRecords(starts: Uint32Array, mates: number): number {
  let count = 0;
  for (let end = mates; end < starts.length; end += mates)
    count += Number(starts[end] - starts[end - mates] < MIN_INSERT_LENGTH);
  return count;
}

export function addTrimCounts(
  counts: TrimCounts,
  { count, mates, starts, flags }: Pick<PreprocessedReads, 'count' | 'mates' | 'starts' | 'flags'>,
): void {
  counts.records += count;
  counts.tooShort += countShortRecords(starts, mates);
  counts.primers += countFlags(flags, RecordFlag.forwardPrimer | RecordFlag.reversePrimer);
  counts.adapters += countFlags(flags, RecordFlag.adapter);
  counts.tails += countFlags(flags, RecordFlag.tail);
  counts.overhangs += countFlags(flags, RecordFlag.overhang);
  counts.merged += countFlags(flags, RecordFlag.merged);
}
