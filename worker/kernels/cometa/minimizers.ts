/**
 * A k-mer's minimizer is the one of its w = k - m + 1 m-mers with the lowest rank. A rank is one byte, so a whole
 * window is compared at once, and only for the k-mers that are looked up. It is the same on both strands, and a tie
 * that goes to the left on one strand goes to the right on the other.
 *
 * The rank is the lower hash of two 5-base cores that are w apart, if the m-mer is long enough for that. A low core
 * then selects the same positions modulo w while it is in the k-mer, which gives a fifth fewer minimizers than a random
 * order does (mod-sampling: Groot Koerkamp and Pibiri, 2024). Otherwise it is the hash of the middle core.
 */
import { CODES, k, m, PADDED_TILE, tile, TILE_END } from './tile';

const CORE_LENGTH: i32 = 5;

/** An i8 per position: the hash of the first core of the m-mer there. */
const CORE_HASHES: usize = TILE_END;
export const MINIMIZERS_END: usize = CORE_HASHES + PADDED_TILE;

let windowLength: i32 = 0;
let coreDistance: i32 = 0;
/** The lowest i8 in the first w lanes, and the highest in the rest. */
let windowPadding = i8x16.splat(0);

function loadBasePairs(codes: usize): v128 {
  return v128.or(v128.load(codes), i16x8.shl(v128.load(codes, 1), 2));
}

/** Prepares the functions below for a tile of `length` bases. */
export function hashCores(length: i32): void {
  windowLength = k - m + 1;
  coreDistance = select(windowLength, 0, !(windowLength & 1) && windowLength <= m - CORE_LENGTH);
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  windowPadding = v128.xor(i8x16.lt_s(lanes, i8x16.splat(<i8>windowLength)), i8x16.splat(127));
  // A pair of bases has the same term on the left as its reverse complement has on the right. These values give the
  // lowest sums to one pair of cores each, with every GC content, and to no homopolymer or dinucleotide repeat.
  const leftTerms = i8x16(59, -116, -44, -20, 76, -121, -127, -34, 112, 80, -6, 3, -113, -105, 39, 68);
  const rightTerms = i8x16(68, 3, -34, -20, 39, -6, -127, -44, -105, 80, -121, -116, -113, 112, 76, 59);
  const middleTerms = i8x16(0, -111, -111, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  let codes = tile + CODES + (m - CORE_LENGTH - coreDistance) / 2;
  for (let hashes = tile + CORE_HASHES, end = hashes + length; hashes < end; hashes += 16, codes += 16) {
    const flanks = i8x16.add(
      i8x16.swizzle(leftTerms, loadBasePairs(codes)),
      i8x16.swizzle(rightTerms, loadBasePairs(codes + 3)),
    );
    v128.store(hashes, i8x16.add(flanks, i8x16.swizzle(middleTerms, v128.load(codes, 2))));
  }
}

/** The ranks of the 16 m-mers from `position`. */
function loadRanks(position: i32): v128 {
  const address = tile + position;
  return i8x16.min_s(v128.load(address, CORE_HASHES), v128.load(address + coreDistance, CORE_HASHES));
}

/** The lowest rank among the m-mers of `kmer`, in every lane. */
export function findLowestRank(kmer: i32): v128 {
  let low = i8x16.max_s(loadRanks(kmer), windowPadding);
  low = i8x16.min_s(low, i8x16.shuffle(low, low, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7));
  low = i8x16.min_s(low, i8x16.shuffle(low, low, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3));
  low = i8x16.min_s(low, i8x16.shuffle(low, low, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1));
  return i8x16.min_s(low, i8x16.shuffle(low, low, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0));
}

/** A bit for each of the 16 m-mers from `kmer` that has `rank`. */
function findRank(kmer: i32, rank: v128): i32 {
  return i8x16.bitmask(i8x16.eq(loadRanks(kmer), rank));
}

export function findLeftMinimizer(kmer: i32, lowestRank: v128): i32 {
  return kmer + ctz(findRank(kmer, lowestRank));
}

export function findRightMinimizer(kmer: i32, lowestRank: v128): i32 {
  return kmer + 31 - clz(findRank(kmer, lowestRank) & ((1 << windowLength) - 1));
}

/** Returns the end of the k-mers from `kmer` that share its left minimizer: at most `kmer` + 16. */
export function findLeftWindowEnd(kmer: i32, lowestRank: v128, left: i32): i32 {
  const lowerMask = i8x16.bitmask(i8x16.lt_s(loadRanks(kmer + windowLength), lowestRank));
  return kmer + 1 + ctz(lowerMask | (1 << (left - kmer)));
}

/** Like `findLeftWindowEnd`, for the k-mers that share the right minimizer too. */
export function findWindowEnd(kmer: i32, lowestRank: v128, left: i32): i32 {
  const higherMask = i8x16.bitmask(i8x16.gt_s(loadRanks(kmer + windowLength), lowestRank));
  return kmer + 1 + ctz(~higherMask | (1 << (left - kmer)));
}
