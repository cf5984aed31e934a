/**
 * Trims reads and merges mates. The qualities of every sequence, in every buffer, are `qualityOffset` bytes
 * after its bases.
 */
import { findAdapterStart } from './reads/adapters';
import { copyReversed, copyReverseComplement } from './reads/bases';
import { findHomopolymerTail } from './reads/complexity';
import { findGeneStart } from './reads/gene-filter';
import { mergeMates } from './reads/merge';
import { findOverlap } from './reads/overlap';
import {
  findPartialPrimerEnd,
  findPrimerEnd,
  Primer,
  PRIMER_BYTES,
  primerDistance,
} from './reads/primer-search';

export { addGeneKmers, measureGene, presentCount, useGeneFilter } from './reads/gene-filter';
export { findPrimerEnd, primerDistance } from './reads/primer-search';

/** Values of `RecordFlag` in preprocess/preprocessor.ts. */
const FORWARD_PRIMER: i32 = 1;
const REVERSE_PRIMER: i32 = 2;
const ADAPTER: i32 = 4;
const TAIL: i32 = 8;
const CLIPPED: i32 = 16;
const MERGED: i32 = 32;

const A: u8 = 65;
const G: u8 = 71;
/** In a read up to this long, the other primer is sought anywhere. In a longer one it must be near the 3' end. */
const MAX_SHORT_READ_LENGTH: i32 = 600;

let primers: usize = 0;
let primersEnd: usize = 0;
/** A primer that starts a read ends within this many bases. */
let primerWindow: i32 = 0;
/** For the record's two ends, pairs of i32: the usual and the largest number of bases outside the gene. */
let clipLimits: usize = 0;
let reversed: usize = 0;
let qualityOffset: usize = 0;
let hasQualities = false;

export function configurePreprocessing(
  primerTable: usize,
  primerCount: i32,
  windowLength: i32,
  clipTable: usize,
  workBuffer: usize,
  qualityDistance: usize,
  withQualities: bool,
): void {
  primers = primerTable;
  primersEnd = primerTable + <usize>primerCount * PRIMER_BYTES;
  primerWindow = windowLength;
  clipLimits = clipTable;
  reversed = workBuffer;
  qualityOffset = qualityDistance;
  hasQualities = withQualities;
}

let flags: i32 = 0;
/** Set by `locatePrimer`: FORWARD_PRIMER, REVERSE_PRIMER, or 0 if none was found. */
let direction: i32 = 0;

/** Returns the end of the best primer site near the start of `bases`, or 0. */
function locatePrimer(bases: usize, length: i32, windowLength: i32, excludedDirection: i32): i32 {
  let bestEnd = 0;
  let bestDistance = 32;
  direction = 0;
  for (let address = primers; address < primersEnd && bestDistance > 1; address += PRIMER_BYTES) {
    const primer = changetype<Primer>(address);
    if (FORWARD_PRIMER << primer.isReverse == excludedDirection) continue;
    let end = findPrimerEnd(primer, bases, min(length, windowLength), primer.maxDistance);
    let distance = primerDistance;
    // Outside the usual window there are more chances of a random match.
    if (end > primerWindow && distance == primer.maxDistance) end = 0;
    if (!end) {
      end = findPartialPrimerEnd(primer, bases, length);
      distance = primer.maxDistance;
    }
    if (!end || distance >= bestDistance) continue;
    bestEnd = end;
    bestDistance = distance;
    direction = FORWARD_PRIMER << primer.isReverse;
  }
  flags |= direction;
  return bestEnd;
}

/** Returns the number of leading bases outside the gene, at end `side` (0 or 1) of a record. */
function measureOverhang(bases: usize, length: i32, side: i32): i32 {
  const maxOffset = load<i32>(clipLimits + 8 * side, 4);
  if (maxOffset == 0) return 0;
  let offset = findGeneStart(bases, length, maxOffset);
  if (offset < 0) offset = min(length, load<i32>(clipLimits + 8 * side));
  if (offset) flags |= CLIPPED;
  return offset;
}

/** Returns the number of bases to cut from the 5' end, and sets `direction`. */
function measureHead(bases: usize, length: i32, side: i32): i32 {
  const primerEnd = locatePrimer(bases, length, primerWindow, 0);
  return primerEnd ? primerEnd : measureOverhang(bases, length, side);
}

/** Returns the length without a poly-G tail, an adapter and a poly-A tail, which follow the insert in reverse order. */
function trimTail(bases: usize, length: i32): i32 {
  const signalEnd = findHomopolymerTail(bases, length, G);
  const adapterStart = findAdapterStart(bases, signalEnd);
  const insertEnd = findHomopolymerTail(bases, adapterStart, A);
  if (adapterStart < signalEnd) flags |= ADAPTER;
  if (signalEnd < length || insertEnd < adapterStart) flags |= TAIL;
  return insertEnd;
}

/** Returns the length without the other primer and what follows it. Sets `direction`. */
function trimReadThrough(bases: usize, length: i32, headDirection: i32, isSingle: bool): i32 {
  direction = 0;
  if (primers == primersEnd && !(isSingle && load<i32>(clipLimits, 12))) return length;
  const windowLength = length <= MAX_SHORT_READ_LENGTH ? length : primerWindow;
  copyReverseComplement(reversed, bases + length - windowLength, windowLength);
  const primerEnd = locatePrimer(reversed, windowLength, windowLength, headDirection);
  return length - (primerEnd || !isSingle ? primerEnd : measureOverhang(reversed, windowLength, 1));
}

function copySequence(target: usize, source: usize, length: i32): usize {
  memory.copy(target, source, length);
  if (hasQualities) memory.copy(target + qualityOffset, source + qualityOffset, length);
  return target + length;
}

function copyOppositeStrand(target: usize, source: usize, length: i32): usize {
  copyReverseComplement(target, source, length);
  if (hasQualities) copyReversed(target + qualityOffset, source + qualityOffset, length);
  return target + length;
}

/** Writes the insert in the forward primer's orientation, and returns its end. */
function preprocessSingle(target: usize, read: usize, length: i32): usize {
  const headLength = measureHead(read, length, 0);
  const headDirection = direction;
  read += headLength;
  length = trimReadThrough(read, trimTail(read, length - headLength), headDirection, true);
  const isFlipped = headDirection == REVERSE_PRIMER || direction == FORWARD_PRIMER;
  return isFlipped ? copyOppositeStrand(target, read, length) : copySequence(target, read, length);
}

/** Set by `preprocessPair`: the end of the first mate, or of the merged fragment. */
let firstMateEnd: usize = 0;

/** Writes the fragment, or else both mates, with the forward primer's side first. Returns their end. */
function preprocessPair(target: usize, left: usize, right: usize, end: usize): usize {
  const leftEnd = right;
  left += measureHead(left, <i32>(leftEnd - left), 0);
  let leftDirection = direction;
  right += measureHead(right, <i32>(end - right), 1);
  let rightDirection = direction;
  let leftLength = trimTail(left, <i32>(leftEnd - left));
  let rightLength = trimTail(right, <i32>(end - right));
  if (
    leftDirection != rightDirection &&
    (leftDirection == REVERSE_PRIMER || rightDirection == FORWARD_PRIMER)
  ) {
    const mate = left;
    left = right;
    right = mate;
    const length = leftLength;
    leftLength = rightLength;
    rightLength = length;
    const mateDirection = leftDirection;
    leftDirection = rightDirection;
    rightDirection = mateDirection;
  }
  // A mate that lacks its primer does not mark the insert's end, so the other's read-through is sought.
  if (!rightDirection) leftLength = trimReadThrough(left, leftLength, leftDirection, false);
  if (!leftDirection) rightLength = trimReadThrough(right, rightLength, rightDirection, false);
  copyOppositeStrand(reversed, right, rightLength);
  if (findOverlap(left, leftLength, reversed, rightLength)) {
    flags |= MERGED;
    firstMateEnd =
      target + mergeMates(target, left, leftLength, reversed, rightLength, qualityOffset, hasQualities);
    return firstMateEnd;
  }
  if (rightDirection) leftLength = trimReadThrough(left, leftLength, leftDirection, false);
  if (leftDirection) rightLength = trimReadThrough(right, rightLength, rightDirection, false);
  firstMateEnd = copySequence(target, left, leftLength);
  return copySequence(firstMateEnd, right, rightLength);
}

/**
 * Preprocesses `count` records, whose sequences are at `source` plus their offsets in `starts` (u32). Writes the
 * sequences to `target`, replaces each offset but the first with `origin` plus the offset in `target`, and
 * writes one byte of flags for each record. Returns the number of bases written.
 */
export function preprocessRecords(
  source: usize,
  starts: usize,
  count: i32,
  mates: i32,
  target: usize,
  origin: u32,
  recordFlags: usize,
): i32 {
  let start = source + load<u32>(starts);
  let cursor = target;
  for (let record = 0; record < count; record++, starts += 4 * mates) {
    const end = source + load<u32>(starts + 4 * mates);
    flags = 0;
    if (mates == 1) cursor = preprocessSingle(cursor, start, <i32>(end - start));
    else {
      cursor = preprocessPair(cursor, start, source + load<u32>(starts, 4), end);
      store<u32>(starts, origin + <u32>(firstMateEnd - target), 4);
    }
    store<u32>(starts + 4 * mates, origin + <u32>(cursor - target));
    store<u8>(recordFlags + record, flags);
    start = end;
  }
  return <i32>(cursor - target);
}
