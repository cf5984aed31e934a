/**
 * Aligns a reference to a read. Exact runs are seeded by the read's 10-mers and chained; between two runs on
 * different diagonals, one gap is inserted where it minimises mismatches. The result is a row of the pile-up:
 * one state per base of the read. Both sequences contain only A, C, G, T and N.
 */
import { getCommonPrefixLength, copyReverseComplement, countEqual, N } from '../reads/bases';
import { DIFFERENT, MATCH, UNKNOWN } from './pileup';

const SEED_LENGTH: i32 = 10;
/** Every fourth seed of the reference is looked up, which finds any run of 13 bases. */
const SEED_STRIDE: i32 = 4;
/** A run is its start in `strands`, its length and its diagonal (reference less read position): i32 each. */
const RUN_BYTES: usize = 12;
/** A run of this length is significant, so it may follow a large insertion. */
const MIN_ANCHOR_LENGTH: i32 = 20;
/** In a read much longer than the reference, a shorter run is probably a chance match in a flank. */
const MIN_FLANKED_RUN_LENGTH: i32 = 16;
const MAX_GAP_LENGTH: i32 = 500;
/** A longer end without runs may lie beyond a long gap. */
const MAX_UNSEEDED_END: i32 = 48;
/** Typical difference in a segment's offset between related references. */
const MAX_OFFSET_SHIFT: i32 = 64;
const NO_OFFSET: i32 = i32.MIN_VALUE;

/** The read, followed by its reverse complement. */
let strands: usize = 0;
let readLength: i32 = 0;
/** Slots of u32: 16 bits of the seed's hash, then its position in `strands` plus 1. */
let seedTable: usize = 0;
let seedHashShift: u64 = 0;
let runs: usize = 0;
let reference: usize = 0;
let referenceLength: i32 = 0;
/** The state of strands[i] is at states + i. */
let states: usize = 0;
/** Result of the last `findBestGap` call. */
let gapPosition: i32 = 0;
/** Offsets of the read's segments in the last reference. */
let firstSegmentOffset: i32 = 0;
let secondSegmentOffset: i32 = 0;

function hashSeed(bases: usize): u64 {
  return (load<u64>(bases) + <u64>load<u16>(bases, 8) * 0x2545f4914f6cdd1d) * 0x9e3779b97f4a7c15;
}

function getSlotAddress(hash: u64): usize {
  return seedTable + ((<usize>(hash >> seedHashShift)) << 2);
}

/** Indexes `read` for the following alignments. Its reverse complement is written after it. */
export function indexRead(
  read: usize,
  length: i32,
  seedTableAddress: usize,
  runsAddress: usize,
  statesAddress: usize,
): void {
  strands = read;
  readLength = length;
  seedTable = seedTableAddress;
  runs = runsAddress;
  states = statesAddress;
  firstSegmentOffset = secondSegmentOffset = NO_OFFSET;
  copyReverseComplement(read + length, read, length);
  const bits = min(16, 36 - clz(length));
  seedHashShift = 64 - bits;
  memory.fill(seedTable, 0, 4 << bits);
  for (let position = 0; position + SEED_LENGTH <= 2 * length; position++) {
    const hash = hashSeed(read + position);
    store<u32>(getSlotAddress(hash), ((<u32>(hash >> 32)) << 16) | (position + 1));
  }
}

/**
 * Lists the exact runs of reference[referenceStart, referenceEnd) in read[from, to) or its reverse
 * complement. Returns the list's end address.
 */
function findRuns(from: i32, to: i32, referenceStart: i32, referenceEnd: i32): usize {
  const strandsLength = 2 * readLength;
  let run = runs;
  for (
    let position = max(0, referenceStart), last = min(referenceEnd, referenceLength) - SEED_LENGTH;
    position <= last;
    position += SEED_STRIDE
  ) {
    const hash = hashSeed(reference + position);
    const start = load<i32>(getSlotAddress(hash)) - (i32(hash >> 32) << 16) - 1;
    if (<u32>start >= <u32>strandsLength) continue;
    const forward = readLength > start;
    const segmentStart = forward ? from : strandsLength - to;
    if (segmentStart > start) continue;
    const maxLength = min(segmentStart + to - from - start, referenceLength - position);
    const length = getCommonPrefixLength(strands + start, reference + position, maxLength);
    if (length < SEED_LENGTH) continue;
    store<i32>(run, start);
    store<i32>(run, length, 4);
    store<i32>(run, position - start, 8);
    run += RUN_BYTES;
    position += length - SEED_STRIDE + 1;
  }
  return run;
}

/** Whether `after` can come next after `before` in one alignment. */
function canChain(before: usize, after: usize): bool {
  const start = load<i32>(before);
  const next = load<i32>(after);
  if (next <= start || (next >= readLength && readLength > start)) return false;
  const shift = abs(load<i32>(after, 8) - load<i32>(before, 8));
  const isAnchored = min(load<i32>(before, 4), load<i32>(after, 4)) >= MIN_ANCHOR_LENGTH;
  return shift <= (isAnchored ? MAX_GAP_LENGTH : 16 + ((next - start) >> 2));
}

function isMatchAt(position: i32, diagonal: i32): i32 {
  return i32(
    <u32>(position + diagonal) < <u32>referenceLength &&
      load<u8>(strands + position) == load<u8>(reference + position + diagonal),
  );
}

/**
 * Finds the best position in [from, to) to switch from diagonal `left` to `right`. Returns the resulting
 * match count.
 */
function findBestGap(from: i32, to: i32, left: i32, right: i32): i32 {
  const inserted = max(0, left - right);
  let rightMatches = 0;
  let gain = 0;
  let best = 0;
  gapPosition = from;
  for (let position = from; position + inserted < to; position++) {
    const match = isMatchAt(position + inserted, right);
    rightMatches += match;
    gain += isMatchAt(position, left) - match;
    if (gain <= best) continue;
    best = gain;
    gapPosition = position + 1;
  }
  return rightMatches + best;
}

/**
 * Writes the states of [from, to) on one diagonal. Overwrites up to 15 bytes after `to`, so call it from left
 * to right.
 */
function writeStates(from: i32, to: i32, diagonal: i32): void {
  const start = min(to, max(from, -diagonal));
  const end = max(start, min(to, referenceLength - diagonal));
  if (start > from) memory.fill(states + from, UNKNOWN, start - from);
  for (let position = start; position < end; position += 16) {
    const readBases = v128.load(strands + position);
    const referenceBases = v128.load(reference + position + diagonal);
    const state = v128.bitselect(
      i8x16.splat(MATCH),
      i8x16.splat(DIFFERENT),
      i8x16.eq(readBases, referenceBases),
    );
    const ambiguous = v128.or(i8x16.eq(readBases, i8x16.splat(N)), i8x16.eq(referenceBases, i8x16.splat(N)));
    v128.store(states + position, v128.andnot(state, ambiguous));
  }
  if (to > end) memory.fill(states + end, UNKNOWN, to - end);
}

/**
 * Writes the states from `writtenEnd` through the gap found by `findBestGap`. Returns the next position to
 * write.
 */
function writeGapStates(writtenEnd: i32, end: i32, left: i32, right: i32): i32 {
  writeStates(writtenEnd, gapPosition, left);
  const after = min(end, gapPosition + max(1, left - right));
  memory.fill(states + gapPosition, UNKNOWN, after - gapPosition);
  store<u8>(states + gapPosition, DIFFERENT);
  return after;
}

/** The diagonal for an end of the read: `diagonal`, unless a short gap gains three matches or more. */
function chooseEndDiagonal(from: i32, to: i32, diagonal: i32, isHead: bool): i32 {
  const length = to - from;
  if (from + diagonal < 0 || to + diagonal > referenceLength) return diagonal;
  const ungapped = countEqual(strands + from, reference + from + diagonal, length);
  if (length - ungapped < max(3, length / 4)) return diagonal;
  let best = ungapped + 2;
  let bestDiagonal = diagonal;
  for (let other = diagonal - 2; other <= diagonal + 2; other++) {
    if (other == diagonal) continue;
    const matches = isHead ? findBestGap(from, to, other, diagonal) : findBestGap(from, to, diagonal, other);
    if (matches <= best) continue;
    best = matches;
    bestDiagonal = other;
  }
  return bestDiagonal;
}

function findLongestRun(end: usize): usize {
  let longest = runs;
  for (let run = runs; run < end; run += RUN_BYTES)
    if (load<i32>(run, 4) > load<i32>(longest, 4)) longest = run;
  return longest;
}

/** Returns the reference offset at which read[from, to) starts, according to one run. */
function getReferenceOffset(run: usize, from: i32, to: i32): i32 {
  return load<i32>(run, 8) + (readLength > load<i32>(run) ? from : 2 * readLength - to);
}

/**
 * As `findRuns`. Related genes contain a segment at a similar offset, so the rest is scanned only if that
 * window fails.
 */
function findRunsNear(from: i32, to: i32, expected: i32): usize {
  if (expected != NO_OFFSET) {
    const end = findRuns(
      from,
      to,
      expected - 2 * MAX_OFFSET_SHIFT,
      expected + to - from + 2 * MAX_OFFSET_SHIFT,
    );
    const longest = findLongestRun(end);
    const offset = getReferenceOffset(longest, from, to);
    const isAnchored =
      end > runs && load<i32>(longest, 4) >= MIN_ANCHOR_LENGTH && abs(offset - expected) <= MAX_OFFSET_SHIFT;
    const head = load<i32>(runs) + load<i32>(runs, 8) - offset;
    const tail =
      offset +
      to -
      from -
      (load<i32>(end - RUN_BYTES) + load<i32>(end - RUN_BYTES, 4) + load<i32>(end - RUN_BYTES, 8));
    if (isAnchored && max(head, tail) <= MAX_UNSEEDED_END) return end;
  }
  return findRuns(from, to, 0, referenceLength);
}

/** Drops the runs that do not chain to the longest, by zeroing their length. Returns the first one kept. */
function chainRuns(end: usize): usize {
  const longest = findLongestRun(end);
  for (let run = longest + RUN_BYTES, last = longest; run < end; run += RUN_BYTES) {
    if (canChain(last, run)) last = run;
    else store<i32>(run, 0, 4);
  }
  let first = longest;
  for (let run = longest - RUN_BYTES; run >= runs; run -= RUN_BYTES) {
    if (canChain(run, first)) first = run;
    else store<i32>(run, 0, 4);
  }
  return first;
}

/**
 * Writes row[from, to): the comparison of the reference at `bases` with that segment of the read. Returns
 * whether the two are on the same strand.
 */
export function alignSegment(row: usize, from: i32, to: i32, bases: usize, length: i32): bool {
  reference = bases;
  referenceLength = length;
  const last = findRunsNear(from, to, from ? secondSegmentOffset : firstSegmentOffset);
  const hasLongFlank = to - from > length + MAX_GAP_LENGTH;
  if (last == runs || (hasLongFlank && load<i32>(findLongestRun(last), 4) < MIN_FLANKED_RUN_LENGTH)) {
    memory.fill(row + from, UNKNOWN, to - from);
    return true;
  }
  const first = chainRuns(last);
  const forward = load<i32>(first) < readLength;
  const start = forward ? from : 2 * readLength - to;
  const end = start + to - from;
  if (from) secondSegmentOffset = getReferenceOffset(first, from, to);
  else firstSegmentOffset = getReferenceOffset(first, from, to);

  let writtenEnd = start;
  let matchedEnd = start;
  let diagonal = chooseEndDiagonal(start, load<i32>(first), load<i32>(first, 8), true);
  for (let run = first; run < last; run += RUN_BYTES) {
    if (!load<i32>(run, 4)) continue;
    const next = load<i32>(run, 8);
    if (next != diagonal) {
      const gapFrom = max(writtenEnd, min(matchedEnd, load<i32>(run) - max(0, diagonal - next)));
      findBestGap(gapFrom, load<i32>(run), diagonal, next);
      writtenEnd = writeGapStates(writtenEnd, end, diagonal, next);
      diagonal = next;
    }
    matchedEnd = max(writtenEnd, load<i32>(run) + load<i32>(run, 4));
  }
  const tail = chooseEndDiagonal(matchedEnd, end, diagonal, false);
  if (tail != diagonal) {
    findBestGap(matchedEnd, end, diagonal, tail);
    writtenEnd = writeGapStates(writtenEnd, end, diagonal, tail);
  }
  writeStates(writtenEnd, end, tail);

  if (forward) memory.copy(row + from, states + start, to - from);
  else
    for (let position = 0; position < to - from; position += 8)
      store<u64>(row + from + position, bswap(load<u64>(states + end - position - 8)));
  return forward;
}
