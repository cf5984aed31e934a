/** Turns each preprocessed record into the one sequence that is denoised, or removes it with a reason. */
import type { PreprocessPlan } from '../contract/data/preprocessing.ts';
import { Reason } from '../contract/data/reason.ts';
import {
  MIN_INSERT_LENGTH,
  PHRED_33,
  RecordFlag,
  type PreprocessedReads,
} from '../preprocess/preprocessor.ts';
import { reverseComplement } from '../sequence/bases.ts';
import { ERROR_PROBABILITIES } from './error-model.ts';
import { isReverseStrand, type StrandTable } from './orientation.ts';

/** A read, a merged pair or an unmerged mate may have this many expected errors. */
export const MAX_EXPECTED_ERRORS = 2;
/** Stands for the unread bases between mates that do not overlap, as in DADA2. */
export const MATE_SPACER = 'N'.repeat(10);
const SPACER_BASES = Buffer.from(MATE_SPACER);
const SPACER_QUALITIES = Buffer.alloc(MATE_SPACER.length, PHRED_33);

export const BOTH_PRIMERS = RecordFlag.forwardPrimer | RecordFlag.reversePrimer;

/** How one sample's records become sequences. */
export interface FilterPlan {
  preprocess: PreprocessPlan;
  /** A record needs this many primers: 0, 1 or 2. */
  minPrimerCount: number;
  /** The length to which each unmerged mate, or a single read, is cut; 0 for none. */
  truncation: number[];
  /** Present if the reads have no primers and are on both strands. */
  strands?: StrandTable;
}

export function countPrimers(flag: number): number {
  return (flag & BOTH_PRIMERS) === BOTH_PRIMERS ? 2 : Math.sign(flag & BOTH_PRIMERS);
}

/** Whether a single read reaches the end of its insert. */
export const isCompleteRead = (flag: number) => countPrimers(flag) === 2 || (flag & RecordFlag.adapter) !== 0;

export function sumExpectedErrors(qualities: Uint8Array, start: number, end: number): number {
  // Two sums halve the chain of dependent additions.
  const probabilities = ERROR_PROBABILITIES;
  let even = 0;
  let odd = 0;
  for (; start + 1 < end; start += 2) {
    even += probabilities[qualities[start] - PHRED_33];
    odd += probabilities[qualities[start + 1] - PHRED_33];
  }
  return even + odd + (start < end ? probabilities[qualities[start] - PHRED_33] : 0);
}

/** Returns the two mates that were joined into `bases`, or else `bases` and an empty mate. */
export function splitMates(bases: Uint8Array): Uint8Array[] {
  const spacerStart = bases.indexOf(SPACER_BASES[0]);
  if (spacerStart < 0) return [bases, new Uint8Array()];
  return [
    bases.subarray(0, spacerStart),
    reverseComplement(bases.subarray(spacerStart + MATE_SPACER.length)),
  ];
}

export type SequenceVisitor = (bases: Uint8Array, qualities: Uint8Array, start: number, end: number) => void;

function visitOriented(
  plan: FilterPlan,
  visit: SequenceVisitor,
  ...range: Parameters<SequenceVisitor>
): void {
  const [bases, qualities, start, end] = range;
  if (!plan.strands || !isReverseStrand(plan.strands, bases, start, end)) return visit(...range);
  visit(reverseComplement(bases.subarray(start, end)), qualities.slice(start, end).reverse(), 0, end - start);
}

function filterUnmergedPair(
  plan: FilterPlan,
  reads: PreprocessedReads,
  record: number,
  visit: SequenceVisitor,
) {
  const { bases, starts } = reads;
  const qualities = reads.qualities!;
  let mates = [0, 1].map((mate) => [starts[2 * record + mate], starts[2 * record + mate + 1]]);
  if (plan.strands && isReverseStrand(plan.strands, bases, mates[0][0], mates[0][1])) mates.reverse();
  if (mates.some(([start, end], mate) => end - start < Math.max(MIN_INSERT_LENGTH, plan.truncation[mate])))
    return Reason.tooShort;
  mates = mates.map(([start, end], mate) => [
    start,
    plan.truncation[mate] ? start + plan.truncation[mate] : end,
  ]);
  if (mates.some(([start, end]) => sumExpectedErrors(qualities, start, end) > MAX_EXPECTED_ERRORS))
    return Reason.lowQuality;
  const [left, right] = mates;
  const joined = Buffer.concat([
    bases.subarray(...left),
    SPACER_BASES,
    reverseComplement(bases.subarray(...right)),
  ]);
  const joinedQualities = [
    qualities.subarray(...left),
    SPACER_QUALITIES,
    qualities.slice(...right).reverse(),
  ];
  visit(joined, Buffer.concat(joinedQualities), 0, joined.length);
  return Reason.none;
}

/** Calls `visit` with the record's sequence if it passes. Returns `Reason.none`, or why it is removed. */
export function filterRecord(
  plan: FilterPlan,
  reads: PreprocessedReads,
  record: number,
  visit: SequenceVisitor,
): number {
  const { bases, starts, mates } = reads;
  const flag = reads.flags[record];
  let start = starts[record * mates];
  let end = starts[(record + 1) * mates];
  if (countPrimers(flag) < plan.minPrimerCount) return Reason.noPrimer;
  if (mates === 2 && !(flag & RecordFlag.merged)) return filterUnmergedPair(plan, reads, record, visit);
  const truncation = mates === 1 ? plan.truncation[0] : 0;
  if (end - start < Math.max(MIN_INSERT_LENGTH, isCompleteRead(flag) ? 0 : truncation))
    return Reason.tooShort;
  if (truncation && end - start > truncation) {
    // A read that began with the reverse primer has been turned, so its fixed end is the last.
    if ((flag & BOTH_PRIMERS) === RecordFlag.reversePrimer) start = end - truncation;
    else end = start + truncation;
  }
  if (sumExpectedErrors(reads.qualities!, start, end) > MAX_EXPECTED_ERRORS) return Reason.lowQuality;
  if (plan.strands) visitOriented(plan, visit, bases, reads.qualities!, start, end);
  else visit(bases, reads.qualities!, start, end);
  return Reason.none;
}
