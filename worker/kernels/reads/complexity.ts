/** Low-complexity and homopolymer tail detection. `bases` is the address of upper-case ASCII. */
import { countEqual } from './bases';

/** Every period from 1 to 12 divides one of these lags. */
const MIN_LAG: i32 = 7;
const MAX_LAG: i32 = 12;
const MIN_TAIL_SCORE: i32 = 12;
const TAIL_MISMATCH_PENALTY: i32 = 4;

/** A byte lane counts the matches of at most this many bases. */
const MAX_PREFIX_LENGTH: i32 = 15 * 16;

function sumByteLanes(lanes: v128): u32 {
  const halves = i64x2.extract_lane(lanes, 0) + i64x2.extract_lane(lanes, 1);
  return <u32>((<u64>halves * 0x0101010101010101) >> 56);
}

/** A quick test of all lags at once: whether the first half alone has too many mismatches at each. */
function hasOrdinaryPrefix(bases: usize, length: i32): bool {
  const prefixLength = min(MAX_PREFIX_LENGTH, ((length >> 1) + 8) & ~15);
  if (prefixLength + MAX_LAG > length) return false;
  let a = i8x16.splat(0),
    b = a,
    c = a,
    d = a,
    e = a,
    f = a;
  for (let address = bases, end = bases + prefixLength; address < end; address += 16) {
    const letters = v128.load(address);
    a = i8x16.sub(a, i8x16.eq(letters, v128.load(address, MIN_LAG)));
    b = i8x16.sub(b, i8x16.eq(letters, v128.load(address, MIN_LAG + 1)));
    c = i8x16.sub(c, i8x16.eq(letters, v128.load(address, MIN_LAG + 2)));
    d = i8x16.sub(d, i8x16.eq(letters, v128.load(address, MIN_LAG + 3)));
    e = i8x16.sub(e, i8x16.eq(letters, v128.load(address, MIN_LAG + 4)));
    f = i8x16.sub(f, i8x16.eq(letters, v128.load(address, MAX_LAG)));
  }
  const maxMatches = max(
    max(max(sumByteLanes(a), sumByteLanes(b)), max(sumByteLanes(c), sumByteLanes(d))),
    max(sumByteLanes(e), sumByteLanes(f)),
  );
  return 10 * (prefixLength - <i32>maxMatches) > 3 * (length - MIN_LAG);
}

/**
 * Returns whether the read is mostly a repeat of period 1 to 12: at some lag, 70% of its bases match. The
 * expected fraction is 25% in random DNA, and 34% at 80% AT content.
 */
export function isLowComplexity(bases: usize, length: i32): bool {
  if (length < 2 * MAX_LAG || hasOrdinaryPrefix(bases, length)) return false;
  for (let lag = MIN_LAG; lag <= MAX_LAG; lag++) {
    const comparedCount = length - lag;
    const requiredMatches = (7 * comparedCount + 9) / 10;
    // In ordinary DNA the first half already has too many mismatches.
    const half = comparedCount >> 1;
    const firstHalfMatches = countEqual(bases, bases + lag, half);
    if (firstHalfMatches + comparedCount - half < requiredMatches) continue;
    if (
      firstHalfMatches + countEqual(bases + half, bases + half + lag, comparedCount - half) >=
      requiredMatches
    )
      return true;
  }
  return false;
}

/** Returns the start of a tail of `base`, or `length` if there is none. */
export function findHomopolymerTail(bases: usize, length: i32, base: u8): i32 {
  // With fewer than 5 matches in the last 8 bases, the scan below would stop within them.
  const lastMatches = i8x16.bitmask(
    i8x16.eq(v128.load64_zero(bases + max(0, length - 8)), i8x16.splat(base)),
  );
  if (popcnt(lastMatches) < 5) return length;
  let score = 0;
  let bestScore = 0;
  let tailStart = length;
  for (
    let position = length - 1;
    position >= 0 && score > bestScore - 2 * TAIL_MISMATCH_PENALTY;
    position--
  ) {
    score += load<u8>(bases + position) == base ? 1 : -TAIL_MISMATCH_PENALTY;
    if (score > bestScore) {
      bestScore = score;
      tailStart = position;
    }
  }
  return bestScore >= MIN_TAIL_SCORE ? tailStart : length;
}

/** Two-colour sequencers call G when there is no signal. */
export function findPolyGStart(bases: usize, length: i32): i32 {
  return findHomopolymerTail(bases, length, 71);
}
