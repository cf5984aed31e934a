/**
 * Converts a read or pair to a strand-independent canonical form: one segment, or two if the mates do not
 * overlap.
 */
import { findAdapterStart } from '../reads/adapters';
import { isLowComplexity, findPolyGStart } from '../reads/complexity';
import {
  getCommonPrefixLength,
  copyReverseComplement,
  copyMaskingAmbiguous,
  createLaneMask,
  N,
} from '../reads/bases';
import { findOverlap, fragmentEnd, fragmentStart, rightStart } from '../reads/overlap';

/** Values of `Reason` in contract/result.ts. */
const TOO_SHORT: i32 = 1;
const LOW_COMPLEXITY: i32 = 4;
const MIN_READ_LENGTH: i32 = 32;

function countAmbiguousBases(bases: usize, length: i32): i32 {
  let ambiguousCount = 0;
  for (let offset = 0; offset < length; offset += 16) {
    ambiguousCount += popcnt(
      i8x16.bitmask(i8x16.eq(v128.load(bases + offset), i8x16.splat(N))) & createLaneMask(length - offset),
    );
  }
  return ambiguousCount;
}

function sortsBefore(a: usize, b: usize, length: i32): bool {
  const prefixLength = getCommonPrefixLength(a, b, length);
  return prefixLength < length && load<u8>(a + prefixLength) < load<u8>(b + prefixLength);
}

/**
 * Copies a read without its adapter and poly-G tail, on either strand. Returns its length, or a negated
 * `Reason`.
 */
function trimRead(to: usize, buffer: usize, from: usize, length: i32): i32 {
  const end = findAdapterStart(from, findPolyGStart(from, length));
  copyReverseComplement(buffer, from, length);
  const start = length - findAdapterStart(buffer, findPolyGStart(buffer, length));
  const trimmedLength = max(0, end - start);
  copyMaskingAmbiguous(to, from + start, trimmedLength);
  if (length < MIN_READ_LENGTH) return -TOO_SHORT;
  if (trimmedLength < MIN_READ_LENGTH) return -LOW_COMPLEXITY;
  if (trimmedLength - countAmbiguousBases(to, trimmedLength) < MIN_READ_LENGTH) return -TOO_SHORT;
  return isLowComplexity(to, trimmedLength) ? -LOW_COMPLEXITY : trimmedLength;
}

/** Replaces a segment with its reverse complement if that sorts first. */
function canonicaliseStrand(segment: usize, buffer: usize, length: i32): void {
  copyReverseComplement(buffer, segment, length);
  if (sortsBefore(buffer, segment, length)) memory.copy(segment, buffer, length);
}

/** Joins mates on one strand where they overlap, with N where they disagree. Returns the length, or 0. */
function mergeMates(to: usize, left: usize, leftLength: i32, right: usize, rightLength: i32): i32 {
  if (!findOverlap(left, leftLength, right, rightLength)) return 0;
  for (let offset = fragmentStart; offset < fragmentEnd; offset++) {
    const a = <u32>offset < <u32>leftLength ? load<u8>(left + offset) : N;
    const b = <u32>(offset - rightStart) < <u32>rightLength ? load<u8>(right + offset - rightStart) : N;
    store<u8>(to + offset - fragmentStart, a == N ? b : b == N || a == b ? a : N);
  }
  return fragmentEnd - fragmentStart;
}

/**
 * Writes the preprocessed read to `to`, and the lengths of its two segments to `lengths` (i32). Returns a
 * `Reason`, or 0. For a single read, `secondLength` is 0. `scratch` holds three buffers of `capacityBytes`
 * each.
 */
export function preprocessRead(
  mates: usize,
  firstLength: i32,
  secondLength: i32,
  to: usize,
  lengths: usize,
  scratch: usize,
  capacityBytes: usize,
): i32 {
  let first = scratch;
  let second = scratch + capacityBytes;
  const buffer = second + capacityBytes;
  let a = trimRead(first, buffer, mates, firstLength);
  let b = trimRead(second, buffer, mates + firstLength, secondLength);
  if (a < 0 && b < 0) return -min(a, b);
  a = max(0, a);
  b = max(0, b);
  // Sorting the mates first makes the result independent of their order.
  if (b > a || (b == a && sortsBefore(second, first, a))) {
    const length = a;
    a = b;
    b = length;
    first = second;
    second = scratch;
  }
  copyReverseComplement(buffer, second, b);
  const merged = b ? mergeMates(to, first, a, buffer, b) : 0;
  if (merged) {
    a = merged;
    b = 0;
  } else {
    memory.copy(to, first, a);
    memory.copy(to + a, second, b);
  }
  canonicaliseStrand(to, buffer, a);
  canonicaliseStrand(to + a, buffer, b);
  store<i32>(lengths, a);
  store<i32>(lengths, b, 4);
  return 0;
}
