/**
 * Converts a batch's hits into covers, record by record. A colour is an i32 count followed by its taxa in
 * ascending order. A large colour is preceded by a bitset with one bit per slot.
 */
import { findAdapterStart } from '../reads/adapters';
import { isLowComplexity, findPolyGStart } from '../reads/complexity';
import { copyReverseComplement } from '../reads/bases';
import { findOverlap, fragmentEnd, fragmentStart, MAX_MATE_LENGTH, rightStart } from '../reads/overlap';

/** The bases [start, end) of the batch, covered by k-mers of one colour. */
@unmanaged
export class Cover {
  start: i32;
  end: i32;
  colour: usize;
  /** Address of the colour's bitset, or 0 if it has none. */
  bitset: usize;
  /** All ones if the stride falls on one of its k-mers. */
  sampled: u32;
}

export const COVER_BYTES: usize = offsetof<Cover>();

let colourAddresses: usize = 0;
let minBitsetTaxa: i32 = 0;
let bitsetBytes: usize = 0;

export function useColours(addresses: usize, minTaxa: i32, bytes: usize): void {
  colourAddresses = addresses;
  minBitsetTaxa = minTaxa;
  bitsetBytes = bytes;
}

/** The covers of the current record. */
export let covers: usize = 0;
export let coversEnd: usize = 0;
/** Non-zero if any cover has a bitset. */
export let hasBitset: usize = 0;
export let starts: usize = 0;
/**
 * The concatenated covers of both mates. They differ from `covers` only while overlapping mates are merged.
 */
let unmergedCovers: usize = 0;
let unmergedCoversEnd: usize = 0;
let bases: usize = 0;
let hit: usize = 0;
let hitsEnd: usize = 0;

export function useHits(
  basesAddress: usize,
  startsAddress: usize,
  hits: usize,
  hitCount: i32,
  coversAddress: usize,
): void {
  bases = basesAddress;
  starts = startsAddress;
  hit = hits;
  hitsEnd = hits + 12 * hitCount;
  unmergedCovers = coversAddress;
}

/** Lengths of the current record's first and last sequence after trimming. */
export let leftLength: i32 = 0;
export let rightLength: i32 = 0;

/**
 * Converts the hits of the sequence [start, end) into covers clipped to `usableEnd`. Returns the maximum
 * cover end.
 */
function addCovers(start: i32, end: i32, usableEnd: i32, k: i32, stride: i32): i32 {
  let coveredEnd = 0;
  for (; hit < hitsEnd && load<i32>(hit) < end; hit += 12) {
    const first = load<i32>(hit);
    const last = min(first + load<i32>(hit, 4) - 1, usableEnd - k);
    if (last < first) continue;
    const colour = load<usize>(colourAddresses + 4 * load<i32>(hit, 8));
    const cover = changetype<Cover>(coversEnd);
    cover.start = first;
    cover.end = last + k;
    cover.colour = colour;
    cover.bitset = select<usize>(colour - bitsetBytes, 0, load<i32>(colour) >= minBitsetTaxa);
    cover.sampled = stride == 1 || last - ((last - start) % stride) >= first ? -1 : 0;
    hasBitset |= cover.bitset;
    coversEnd += COVER_BYTES;
    coveredEnd = max(coveredEnd, last + k);
  }
  return coveredEnd;
}

/**
 * Makes the sequences [first, end) the current record. Records must be opened in order. `screen` ignores
 * poly-G tails and sequences whose matching part has low complexity; `trim` ignores adapters. Returns whether
 * a sequence was filtered for low complexity.
 */
export function openRecord(first: i32, end: i32, k: i32, stride: i32, screen: bool, trim: bool): bool {
  let isFiltered = false;
  hasBitset = 0;
  coversEnd = covers = unmergedCovers;
  for (let sequence = first; sequence < end; sequence++) {
    let from = load<i32>(starts + 4 * sequence);
    let to = load<i32>(starts + 4 * sequence, 4);
    const sequenceCovers = coversEnd;
    rightLength = screen ? findPolyGStart(bases + from, to - from) : to - from;
    const tailStart = from + rightLength;
    if (trim) rightLength = findAdapterStart(bases + from, rightLength);
    if (sequence == first) leftLength = rightLength;
    const coveredEnd = addCovers(from, to, from + rightLength, k, stride);
    if (!screen) continue;
    // Without any cover, the complexity test only determines the unclassified reason.
    if (coversEnd > sequenceCovers) {
      from = changetype<Cover>(sequenceCovers).start;
      to = coveredEnd;
    } else if (tailStart < to) {
      from = tailStart;
    }
    if (isLowComplexity(bases + from, to - from)) {
      isFiltered = true;
      coversEnd = sequenceCovers;
    }
  }
  unmergedCoversEnd = coversEnd;
  return isFiltered;
}

/** Appends a cover in fragment coordinates, merging it with an overlapping cover of the same colour. */
function addMergedCover(source: Cover, start: i32, end: i32): void {
  start = max(start, fragmentStart) - fragmentStart;
  end = min(end, fragmentEnd) - fragmentStart;
  const last = changetype<Cover>(coversEnd - COVER_BYTES);
  if (coversEnd > covers && last.colour == source.colour && last.end >= start) {
    last.end = max(last.end, end);
  } else if (end > start) {
    const cover = changetype<Cover>(coversEnd);
    cover.start = start;
    cover.end = end;
    cover.colour = source.colour;
    cover.bitset = source.bitset;
    cover.sampled = source.sampled;
    coversEnd += COVER_BYTES;
  }
}

/**
 * Merges the mates of the current record, whose first sequence is `first`, and returns the merged length. If
 * they overlap, a fragment base is covered when either mate covers it. Otherwise a mate without matches is
 * excluded. `workBuffer` must fit one overlapping mate, and the record's covers.
 */
export function mergeRecordMates(first: i32, mates: i32, workBuffer: usize): i32 {
  const from = load<i32>(starts + 4 * first);
  const secondMateStart = load<i32>(starts + 4 * first, 4);
  if (mates == 1) return leftLength;
  let secondMateCovers = covers;
  while (secondMateCovers < coversEnd && changetype<Cover>(secondMateCovers).start < secondMateStart)
    secondMateCovers += COVER_BYTES;
  if (secondMateCovers == covers) return rightLength;
  if (secondMateCovers == coversEnd) return leftLength;
  copyReverseComplement(workBuffer, bases + secondMateStart, min(rightLength, MAX_MATE_LENGTH));
  if (!findOverlap(bases + from, leftLength, workBuffer, rightLength)) return leftLength + rightLength;

  // The second mate is reversed: its base at p precedes position `mirror - p` of the first mate.
  const mirror = rightStart + rightLength + secondMateStart;
  coversEnd = covers = workBuffer;
  for (
    let left = unmergedCovers, right = unmergedCoversEnd;
    left < secondMateCovers || right > secondMateCovers;
  ) {
    const a = changetype<Cover>(left);
    const b = changetype<Cover>(right - COVER_BYTES);
    if (right == secondMateCovers || (left < secondMateCovers && a.start - from <= mirror - b.end)) {
      addMergedCover(a, a.start - from, a.end - from);
      left += COVER_BYTES;
    } else {
      addMergedCover(b, mirror - b.end, mirror - b.start);
      right -= COVER_BYTES;
    }
  }
  return fragmentEnd - fragmentStart;
}

/** Reverts `mergeRecordMates`. */
export function unmergeMates(): void {
  covers = unmergedCovers;
  coversEnd = unmergedCoversEnd;
}
