/**
 * Sequence is scanned a tile at a time, so that every array below stays in the processor's cache.
 * A tile holds the k-mers that start at TILE positions, whichever sequences they belong to.
 */
import { loadFullWord, hashCanonical, getBaseMask, loadWord } from './words';

export const TILE: i32 = 65536;
/** TILE plus padding for the last k-mer and for vector loads past it. */
export const PADDED_TILE: i32 = TILE + 128;
/** Longer segments are split, so that one long read gives as many independent lanes as many short reads. */
const MAX_SEGMENT_KMERS: i32 = 320;
export const MAX_SEGMENTS: i32 = 8192;

// Offsets from `tile`.
export const LETTERS: usize = 0;
/** A bit for each base that begins a sequence. */
export const SEQUENCE_STARTS: usize = LETTERS + PADDED_TILE;
const AMBIGUOUS: usize = SEQUENCE_STARTS + PADDED_TILE / 8;
export const CODES: usize = AMBIGUOUS + PADDED_TILE / 8;
/** 2 bits per base: PADDED_TILE bases, then their reverse complement. */
export const PACKED: usize = CODES + PADDED_TILE + 64;
/** Pairs of i32: the first k-mer and the end of each range of k-mers that have no ambiguous base. */
export const SEGMENTS: usize = PACKED + PADDED_TILE / 2 + 64;
export const TILE_END: usize = SEGMENTS + 8 * MAX_SEGMENTS;

export let tile: usize = 0;
export let k: i32 = 0;
/** The length of a minimizer: odd, from 7 to 27, and from k - 15 to k. */
export let m: i32 = 0;

export function useTile(address: usize, kmerLength: i32, minimizerLength: i32): void {
  tile = address;
  k = kmerLength;
  m = minimizerLength;
}

/** Returns the start of the reverse complement of the `length` bases at `position`. */
export function getReversePosition(position: i32, length: i32): i32 {
  return 2 * PADDED_TILE - position - length;
}

export function getMinimizerKey(position: i32): u64 {
  const mask = getBaseMask(m);
  return hashCanonical(
    loadWord(tile + PACKED, position) & mask,
    loadWord(tile + PACKED, getReversePosition(position, m)) & mask,
  );
}

export function getKmerKey(position: i32): u64 {
  const mask = getBaseMask(k);
  return hashCanonical(
    loadFullWord(tile + PACKED, position) & mask,
    loadFullWord(tile + PACKED, getReversePosition(position, k)) & mask,
  );
}

function packCodes(codes: v128): i32 {
  const pairs = v128.or(codes, i32x4.shr_u(codes, 6));
  const quads = v128.or(pairs, i32x4.shr_u(pairs, 12));
  return i32x4.extract_lane(i8x16.shuffle(quads, quads, 0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0), 0);
}

/** Stores 16 codes, plain and packed on both strands. */
function storeCodes(base: usize, position: i32, codes: v128): void {
  const reversed = i8x16.shuffle(codes, codes, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
  v128.store(base + position, codes, CODES);
  store<i32>(base + (position >> 2), packCodes(codes), PACKED);
  store<i32>(base + (getReversePosition(position, 16) >> 2), ~packCodes(reversed), PACKED);
}

/** Fills the tile from its LETTERS. The low four bits tell A, C, G and T apart. */
export function encodeLetters(length: i32): void {
  const base = tile;
  const codeTable = i8x16(0, 0, 0, 1, 3, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0);
  const letterTable = i8x16(1, 65, 0, 67, 84, 0, 0, 71, 0, 0, 0, 0, 0, 0, 0, 0);
  for (let position = 0; position < length; position += 16) {
    const letters = v128.load(base + position, LETTERS);
    const low = v128.and(letters, i8x16.splat(15));
    const unambiguousMask = i8x16.bitmask(i8x16.eq(i8x16.swizzle(letterTable, low), letters));
    store<u16>(base + (position >> 3), ~unambiguousMask, AMBIGUOUS);
    storeCodes(base, position, i8x16.swizzle(codeTable, low));
  }
}

/** Fills the tile from bases that are packed already. */
export function decodePacked(source: usize, length: i32): void {
  const base = tile;
  const codeTable = i8x16(0, 1, 2, 3, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0);
  for (let position = 0; position < length; position += 16) {
    const word = v128.load32_zero(source + (position >> 2));
    const nibbles = i8x16.shuffle(
      word,
      i32x4.shr_u(word, 4),
      0,
      0,
      16,
      16,
      1,
      1,
      17,
      17,
      2,
      2,
      18,
      18,
      3,
      3,
      19,
      19,
    );
    storeCodes(base, position, i8x16.swizzle(codeTable, v128.and(nibbles, i16x8.splat(0x0c03))));
  }
}

/** Appends the k-mers [first, end) to the `count` existing segments and returns the new count. */
export function addSegment(count: i32, first: i32, end: i32): i32 {
  for (; first < end; first += MAX_SEGMENT_KMERS, count++) {
    store<i32>(tile + 8 * count, first, SEGMENTS);
    store<i32>(tile + 8 * count, min(end, first + MAX_SEGMENT_KMERS), SEGMENTS + 4);
  }
  return count;
}

/**
 * Lists the unambiguous segments of the encoded letters and returns their count. `length` is below TILE + k.
 */
export function findSegments(length: i32): i32 {
  let count = 0;
  let start = 0;
  for (let word = 0; word < length; word += 64) {
    const ambiguous = load<u64>(tile + (word >> 3), AMBIGUOUS);
    for (let stops = ambiguous | load<u64>(tile + (word >> 3), SEQUENCE_STARTS); stops; stops &= stops - 1) {
      const bit = ctz(stops);
      const stop = min(word + <i32>bit, length);
      count = addSegment(count, start, stop - k + 1);
      start = stop + <i32>((ambiguous >> bit) & 1);
    }
  }
  return addSegment(count, start, length - k + 1);
}
