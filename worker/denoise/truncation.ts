/** Chooses the lengths to which unmerged reads are cut, so that all reads of a template are the same sequence. */
import {
  MIN_INSERT_LENGTH,
  PHRED_33,
  RecordFlag,
  type PreprocessedReads,
} from '../preprocess/preprocessor.ts';
import { ERROR_PROBABILITIES } from './error-model.ts';
import { isCompleteRead, MAX_EXPECTED_ERRORS } from './read-filter.ts';

/** The cut keeps this fraction of the reads that are usable at any length. */
const MIN_KEPT_FRACTION = 0.92;
const MIN_USABLE_LENGTH = 50;
/** No Illumina read is longer, so a longer one is a whole insert. */
export const MAX_SHORT_READ_LENGTH = 320;
/** Reads that share this many first bases are taken to have one template. */
const PREFIX_LENGTH = 64;

export interface ProbedRead {
  prefix: string;
  length: number;
  /** The longest prefix with at most `MAX_EXPECTED_ERRORS`. */
  usableLength: number;
  isComplete: boolean;
}

/** Returns up to `maxCount` of the single reads, or of mate `mate` of the unmerged pairs. */
export function listUnmergedReads(reads: PreprocessedReads, mate: number, maxCount: number): ProbedRead[] {
  const { bases, starts, flags, mates } = reads;
  const probed: ProbedRead[] = [];
  for (let record = 0; record < Math.min(reads.count, maxCount); record++) {
    const [start, end] = [starts[record * mates + mate], starts[record * mates + mate + 1]];
    if (flags[record] & RecordFlag.merged || end - start < MIN_INSERT_LENGTH) continue;
    let position = start;
    for (let errors = 0; position < end; position++)
      if ((errors += ERROR_PROBABILITIES[reads.qualities![position] - PHRED_33]) > MAX_EXPECTED_ERRORS) break;
    probed.push({
      prefix: String.fromCharCode(...bases.subarray(start, Math.min(end, start + PREFIX_LENGTH))),
      length: end - start,
      usableLength: position - start,
      isComplete: mates === 1 && isCompleteRead(flags[record]),
    });
  }
  return probed;
}

/** Whether the reads of each template end at the same base. */
function haveConsistentEnds(reads: ProbedRead[]): boolean {
  let [repeatCount, consistentCount] = [0, 0];
  for (const template of Map.groupBy(reads, ({ prefix }) => prefix).values()) {
    repeatCount += template.length - 1;
    const byLength = Map.groupBy(template, ({ length }) => length);
    consistentCount += Math.max(...byLength.values().map((group) => group.length)) - 1;
  }
  return consistentCount >= MIN_KEPT_FRACTION * repeatCount;
}

/** Returns the length to cut `reads` to, or 0 if they are best kept whole. */
export function chooseTruncation(reads: ProbedRead[]): number {
  const usable = reads.filter(
    ({ usableLength, length }) => usableLength >= Math.min(length, MIN_USABLE_LENGTH),
  );
  const countReads = (predicate: (read: ProbedRead) => boolean) => usable.filter(predicate).length;
  const minCount = MIN_KEPT_FRACTION * usable.length;
  if (countReads(({ length }) => length > MAX_SHORT_READ_LENGTH) > usable.length / 2) return 0;
  if (countReads(({ isComplete }) => isComplete) >= minCount) return 0;
  if (countReads((read) => read.usableLength === read.length) >= minCount && haveConsistentEnds(usable))
    return 0;
  // A complete read that is usable to its end passes at any length.
  const limits = usable
    .map(({ isComplete, usableLength, length }) =>
      isComplete && usableLength === length ? Infinity : usableLength,
    )
    .sort((a, b) => b - a || 0);
  return Math.min(MAX_SHORT_READ_LENGTH, limits[Math.ceil(minCount) - 1]);
}
