/** Merges overlapping mates by their qualities. Qualities are Phred+33 characters. */
import { N } from './bases';
import { fragmentEnd, fragmentStart, rightStart } from './overlap';

const ZERO_QUALITY: i8 = 33;
/** Agreeing mates add their scores up to this. Errors made before sequencing are more likely than that. */
const MAX_SCORE: i8 = 60;

/** Returns the scores of 16 bases: at least 1, and 0 for N. Without qualities, every other base scores 1. */
function loadScores(letters: v128, qualities: usize, hasQualities: bool): v128 {
  const one = i8x16.splat(1);
  const scores = hasQualities
    ? i8x16.max_u(one, i8x16.sub_sat_u(v128.load(qualities), i8x16.splat(ZERO_QUALITY)))
    : one;
  return v128.andnot(scores, i8x16.eq(letters, i8x16.splat(N)));
}

/**
 * Writes the fragment that `findOverlap` last found, and returns its length. Where mates disagree, the base
 * with the higher score is kept with the difference of the scores; a tie gives N. A sequence's qualities are
 * `qualityOffset` bytes after its bases. It may write 15 bytes past the end.
 */
export function mergeMates(
  target: usize,
  left: usize,
  leftLength: i32,
  right: usize,
  rightLength: i32,
  qualityOffset: usize,
  hasQualities: bool,
): i32 {
  const overlapStart = max(0, rightStart);
  const overlapEnd = min(leftLength, rightStart + rightLength);
  // From here on, all three addresses are indexed by position in the left mate.
  target -= fragmentStart;
  right -= rightStart;
  const head = (rightStart < 0 ? right : left) + fragmentStart;
  memory.copy(target + fragmentStart, head, overlapStart - fragmentStart);
  memory.copy(target + fragmentStart + qualityOffset, head + qualityOffset, overlapStart - fragmentStart);
  for (let position = overlapStart; position < overlapEnd; position += 16) {
    const a = v128.load(left + position);
    const b = v128.load(right + position);
    const scoresA = loadScores(a, left + position + qualityOffset, hasQualities);
    const scoresB = loadScores(b, right + position + qualityOffset, hasQualities);
    const isEqual = i8x16.eq(a, b);
    const difference = i8x16.sub(i8x16.max_u(scoresA, scoresB), i8x16.min_u(scoresA, scoresB));
    const sum = i8x16.min_u(i8x16.add_sat_u(scoresA, scoresB), i8x16.splat(MAX_SCORE));
    const isTie = v128.andnot(i8x16.eq(scoresA, scoresB), isEqual);
    const letters = v128.bitselect(b, a, i8x16.gt_u(scoresB, scoresA));
    v128.store(target + position, v128.bitselect(i8x16.splat(N), letters, isTie));
    v128.store(
      target + position + qualityOffset,
      i8x16.add(v128.bitselect(sum, difference, isEqual), i8x16.splat(ZERO_QUALITY)),
    );
  }
  const tail = (overlapEnd < leftLength ? left : right) + overlapEnd;
  memory.copy(target + overlapEnd, tail, fragmentEnd - overlapEnd);
  memory.copy(target + overlapEnd + qualityOffset, tail + qualityOffset, fragmentEnd - overlapEnd);
  return fragmentEnd - fragmentStart;
}
