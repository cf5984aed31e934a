/** Mate overlap detection. Both mates are given on the same strand. */
import { countEqual } from './bases';

/** An overlap scores 1 for a match and -2 for a mismatch. */
const MIN_OVERLAP_SCORE: i32 = 14;
const MIN_INSERT_LENGTH: i32 = 50;
/** An overlap is scored only if at least half of about this many bases in its middle match. */
const PROBE_LENGTH: i32 = 32;
/** Longer mates are not searched, because the search takes quadratic time. */
export const MAX_MATE_LENGTH: i32 = 1000;

/** Set by `findOverlap`, in positions of the left mate: where the right one starts, and the fragment's ends. */
export let rightStart: i32 = 0;
export let fragmentStart: i32 = 0;
export let fragmentEnd: i32 = 0;

/**
 * Returns a bit for each of the 16 shifts from `firstShift` whose overlap has at most `maxMismatches` within the right
 * mate's [probeStart, probeEnd). It may read 48 bytes before and after the left mate.
 */
function findCandidateShifts(
  left: usize,
  leftLength: i32,
  right: usize,
  probeStart: i32,
  probeEnd: i32,
  firstShift: i32,
  maxMismatches: v128,
): i32 {
  const origin = firstShift + probeStart;
  // Lane j compares position origin + j + i of the left mate. Offset by 128, one signed test bounds it on both sides.
  const skippedCount = max(0, -origin);
  const limit = i8x16.splat(<i8>(min(64, leftLength - origin - skippedCount) - 128));
  let positions = i8x16.add(
    i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    i8x16.splat(<i8>(128 - skippedCount)),
  );
  let mismatches = i8x16.splat(0);
  for (let position = probeStart; position < probeEnd; position++) {
    const isEqual = i8x16.eq(v128.load(left + firstShift + position), v128.load8_splat(right + position));
    mismatches = i8x16.sub(mismatches, v128.andnot(i8x16.lt_s(positions, limit), isEqual));
    positions = i8x16.add(positions, i8x16.splat(1));
  }
  return i8x16.bitmask(i8x16.le_s(mismatches, maxMismatches));
}

function getOverlapLength(leftLength: i32, rightLength: i32, shift: i32): i32 {
  return min(leftLength, shift + rightLength) - max(0, shift);
}

/** Orders shifts by magnitude, and a negative one after its complement. */
function getShiftOrder(shift: i32): i32 {
  return (shift << 1) ^ (shift >> 31);
}

export function findOverlap(left: usize, leftLength: i32, right: usize, rightLength: i32): bool {
  if (max(leftLength, rightLength) > MAX_MATE_LENGTH) return false;
  let bestScore = MIN_OVERLAP_SCORE - 1;
  let bestOrder = -1;
  // Shifts are tried 16 at a time by increasing magnitude, so a long overlap is found early and prunes the shorter ones.
  for (let step = 0; 8 * (step - 1) < max(leftLength, rightLength); step++) {
    const firstShift = step & 1 ? -8 * (step + 1) : 8 * step;
    const maxLength = getOverlapLength(leftLength, rightLength, step & 1 ? firstShift + 15 : firstShift);
    if (maxLength < max(MIN_OVERLAP_SCORE, bestScore)) continue;
    // A positive score needs two thirds of the bases to match. The middle has the best qualities of both mates.
    const middle = max(0, -firstShift - 8) + (getOverlapLength(leftLength, rightLength, firstShift + 8) >> 1);
    const probeStart = max(0, min(middle + PROBE_LENGTH / 2, rightLength) - PROBE_LENGTH);
    const probeEnd = min(probeStart + PROBE_LENGTH, rightLength);
    const maxMismatches = i8x16.splat(<i8>min(PROBE_LENGTH / 2, (maxLength - MIN_OVERLAP_SCORE) / 3));
    let candidates = findCandidateShifts(
      left,
      leftLength,
      right,
      probeStart,
      probeEnd,
      firstShift,
      maxMismatches,
    );
    for (; candidates; candidates &= candidates - 1) {
      const shift = firstShift + ctz(candidates);
      const start = max(0, shift);
      const length = getOverlapLength(leftLength, rightLength, shift);
      if (length < bestScore) continue;
      const score = 3 * countEqual(left + start, right + start - shift, length) - 2 * length;
      if (score < bestScore || (score == bestScore && getShiftOrder(shift) > bestOrder)) continue;
      bestScore = score;
      bestOrder = getShiftOrder(shift);
      rightStart = shift;
    }
  }
  if (bestScore < MIN_OVERLAP_SCORE) return false;
  // Bases past the other mate's start are adapter, unless the overlap is under `MIN_INSERT_LENGTH`: such
  // mates face outwards.
  const rightEnd = rightStart + rightLength;
  const facesOutwards = min(leftLength, rightEnd) - max(0, rightStart) < MIN_INSERT_LENGTH;
  fragmentStart = facesOutwards ? min(0, rightStart) : 0;
  fragmentEnd = facesOutwards ? max(leftLength, rightEnd) : rightEnd;
  return true;
}
