/** Bases as 2-bit codes in 64-bit words, first base lowest. A 0, C 1, G 2, T 3. */

/** Minimum number of bases in a word loaded at any position. */
export const WORD_BASES: i32 = 28;

export function getBaseMask(baseCount: i32): u64 {
  return ((<u64>1) << ((<u32>baseCount) << 1)) - 1;
}

function getBitOffset(position: i32): u64 {
  return ((<u32>position) << 1) & 6;
}

/** WORD_BASES bases from `position`, with undefined bits above them. */
export function loadWord(packed: usize, position: i32): u64 {
  return load<u64>(packed + (position >>> 2)) >> getBitOffset(position);
}

/** 32 bases from `position`. */
export function loadFullWord(packed: usize, position: i32): u64 {
  return (
    loadWord(packed, position) | (load<u64>(packed + (position >>> 2), 1) << (8 - getBitOffset(position)))
  );
}

export function reverseComplement(word: u64, baseCount: i32): u64 {
  word = ((word >> 2) & 0x3333333333333333) | ((word & 0x3333333333333333) << 2);
  word = ((word >> 4) & 0x0f0f0f0f0f0f0f0f) | ((word & 0x0f0f0f0f0f0f0f0f) << 4);
  return ~bswap<u64>(word) >> (64 - 2 * baseCount);
}

/** Hashes a word identically on both strands, except for the lowest bit, which encodes the strand. */
export function hashCanonical(forward: u64, reverse: u64): u64 {
  const mixed = min(forward, reverse) * 0x9e3779b97f4a7c15;
  return (((mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93) << 1) | (<u64>(forward < reverse));
}

/** Maps a hash evenly onto [0, count), by its top half. */
export function reduceHash(hash: u64, count: u32): u32 {
  return <u32>(((hash >> 32) * <u64>count) >> 32);
}

/** The bits of a 32-bit word from `from` up to `to`, which may lie outside it. `from` is below 32. */
export function getBitRangeMask(from: i32, to: i32): u32 {
  return ((<u32>-1) << max(from, 0)) & (<u32>(((<u64>1) << min(max(to, 0), 32)) - 1));
}
