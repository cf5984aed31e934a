/**
 * Two hash tables map to positions in the strings: one by minimizer, and one by whole k-mer for k-mers whose
 * minimizer overflowed. A table yields only candidates; comparing the bases confirms them.
 *
 * A bucket is one cache line: 12 fingerprints (0: empty) | u16 insert count | u16 overflow mask | 12 u32
 * sites. A site is 2 x position + the strand bit of its key. The overflow mask has a bit for each fingerprint
 * class with a rejected minimizer.
 */
import { reduceHash } from './words';

export const BUCKET_BYTES: usize = 64;
const SLOT_COUNT: u32 = 12;
const INSERT_COUNT_OFFSET: usize = 12;
const OVERFLOW_MASK_OFFSET: usize = 14;
const SITES_OFFSET: usize = 16;
/** A minimizer that occurs more often would cost more to check than its k-mers cost to look up. */
const MAX_OCCURRENCES: i32 = 3;

let minimizerTable: usize = 0;
let minimizerBuckets: u32 = 0;
let kmerTable: usize = 0;
let kmerBuckets: u32 = 0;

export function useTables(
  minimizersAddress: usize,
  minimizerCount: u32,
  kmersAddress: usize,
  kmerCount: u32,
): void {
  minimizerTable = minimizersAddress;
  minimizerBuckets = minimizerCount;
  kmerTable = kmersAddress;
  kmerBuckets = kmerCount;
}

export function getMinimizerBucket(key: u64): usize {
  return minimizerTable + BUCKET_BYTES * reduceHash(key, minimizerBuckets);
}

export function getKmerBucket(key: u64): usize {
  return kmerTable + BUCKET_BYTES * reduceHash(key, kmerBuckets);
}

export function getNextKmerBucket(bucket: usize): usize {
  const next = bucket + BUCKET_BYTES;
  return next == kmerTable + BUCKET_BYTES * kmerBuckets ? kmerTable : next;
}

export function getFingerprint(key: u32): u32 {
  return max<u32>(1, key >> 24);
}

/** A bit for each slot with this fingerprint. */
export function findMatchingSlots(bucket: usize, fingerprint: u32): i32 {
  return i8x16.bitmask(i8x16.eq(v128.load(bucket), i8x16.splat(<i8>fingerprint))) & ((1 << SLOT_COUNT) - 1);
}

export function encodeSite(key: u64, position: i32): u32 {
  return (position << 1) | ((<u32>key) & 1);
}

export function getFirstSite(bucket: usize, slots: i32): u32 {
  return load<u32>(bucket + 4 * ctz(slots), SITES_OFFSET);
}

export function hasMinimizerOverflow(bucket: usize, fingerprint: u32): i32 {
  return ((<i32>load<u16>(bucket, OVERFLOW_MASK_OFFSET)) >> (fingerprint & 15)) & 1;
}

export function hasOverflowed(bucket: usize): bool {
  return <u32>load<u16>(bucket, INSERT_COUNT_OFFSET) > SLOT_COUNT;
}

/** Threads insert concurrently. Their order affects slot assignment but not lookup results. */
function tryInsert(bucket: usize, fingerprint: u32, site: u32): bool {
  if (hasOverflowed(bucket)) return false;
  const slot = <u32>atomic.add<u16>(bucket, 1, INSERT_COUNT_OFFSET);
  if (slot >= SLOT_COUNT) return false;
  store<u8>(bucket + slot, fingerprint);
  store<u32>(bucket + 4 * slot, site, SITES_OFFSET);
  return true;
}

/** Returns false on overflow, in which case the k-mers of this occurrence must be inserted individually. */
export function addMinimizer(bucket: usize, fingerprint: u32, site: u32): bool {
  if (
    popcnt(findMatchingSlots(bucket, fingerprint)) < MAX_OCCURRENCES &&
    tryInsert(bucket, fingerprint, site)
  )
    return true;
  const classBit: u32 = 1 << (fingerprint & 15);
  atomic.or<u16>(bucket, <u16>classBit, OVERFLOW_MASK_OFFSET);
  return false;
}

export function addKmer(bucket: usize, fingerprint: u32, site: u32): void {
  while (!tryInsert(bucket, fingerprint, site)) bucket = getNextKmerBucket(bucket);
}

/** Exported so that the loads which feed it are not optimised away. */
export let prefetchSink: u32 = 0;

/**
 * WebAssembly cannot prefetch. But a tight loop of independent loads keeps many cache misses in flight, and
 * leaves their lines in the cache. `sum` must depend on every loaded value.
 */
export function consumePrefetch(sum: u32): void {
  prefetchSink += sum;
}

/** Prefetches the address stored in the first word of each item in [items, end). */
export function prefetchAll(items: usize, end: usize, itemBytes: usize): void {
  let sum: u32 = 0;
  for (; items < end; items += itemBytes) sum += load<u8>(load<usize>(items));
  consumePrefetch(sum);
}
