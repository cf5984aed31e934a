/** SIMD operations on upper-case ASCII bases. The low four bits distinguish A (1), C (3), T (4) and G (7). */
export const N: u8 = 78;

/** All ones in the lanes that hold A, C, G or T. */
function isUnambiguous(letters: v128): v128 {
  const unambiguousBases = i8x16(0, 65, 0, 67, 84, 0, 0, 71, 0, 0, 0, 0, 0, 0, 0, 0);
  return i8x16.eq(i8x16.swizzle(unambiguousBases, v128.and(letters, i8x16.splat(15))), letters);
}

function reverseLanes(lanes: v128): v128 {
  return i8x16.shuffle(lanes, lanes, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
}

/** Copies bases, with N for every ambiguity code. It may write 15 bytes past the end. */
export function copyMaskingAmbiguous(target: usize, source: usize, length: i32): void {
  for (let offset = 0; offset < length; offset += 16) {
    const letters = v128.load(source + offset);
    v128.store(target + offset, v128.bitselect(letters, i8x16.splat(N), isUnambiguous(letters)));
  }
}

/**
 * Like `copyMaskingAmbiguous`, but writes the reverse complement. It may also read 15 bytes before `source`.
 */
export function copyReverseComplement(target: usize, source: usize, length: i32): void {
  const complements = i8x16(0, 84, 0, 71, 65, 0, 0, 67, 0, 0, 0, 0, 0, 0, 0, 0);
  for (let offset = 0; offset < length; offset += 16) {
    const letters = reverseLanes(v128.load(source + length - offset - 16));
    const complemented = i8x16.swizzle(complements, v128.and(letters, i8x16.splat(15)));
    v128.store(target + offset, v128.bitselect(complemented, i8x16.splat(N), isUnambiguous(letters)));
  }
}

/** Copies bytes in reverse order, with the same overruns as `copyReverseComplement`. */
export function copyReversed(target: usize, source: usize, length: i32): void {
  for (let offset = 0; offset < length; offset += 16)
    v128.store(target + offset, reverseLanes(v128.load(source + length - offset - 16)));
}

/** Returns a bit mask of the first `count` lanes. */
export function createLaneMask(count: i32): i32 {
  return (1 << min(16, count)) - 1;
}

/** Returns the number of equal bytes among the first `count` at `a` and `b`. */
export function countEqual(a: usize, b: usize, count: i32): i32 {
  let matchCount = 0;
  for (let offset = 0; offset < count; offset += 16) {
    matchCount += popcnt(
      i8x16.bitmask(i8x16.eq(v128.load(a + offset), v128.load(b + offset))) & createLaneMask(count - offset),
    );
  }
  return matchCount;
}

/** Returns the length of the common prefix of the `count` bytes at `a` and `b`. */
export function getCommonPrefixLength(a: usize, b: usize, count: i32): i32 {
  for (let offset = 0; offset < count; offset += 16) {
    const mismatchMask = i8x16.bitmask(i8x16.ne(v128.load(a + offset), v128.load(b + offset)));
    if (mismatchMask) return min(count, offset + ctz(mismatchMask));
  }
  return count;
}
