/** Fills a shard's tables from its strings. Ranges of positions start on multiples of 64. */
import {
  findLeftMinimizer,
  findLowestRank,
  findRightMinimizer,
  findWindowEnd,
  hashCores,
  MINIMIZERS_END,
} from './minimizers';
import {
  getRunColour,
  directory,
  getRunEnd,
  GAP,
  setMarks,
  getMarkAddress,
  RUN_BYTES,
  findRun,
  runs,
  strings,
} from './shard';
import {
  addKmer,
  addMinimizer,
  prefetchAll,
  getFingerprint,
  getKmerBucket,
  getMinimizerBucket,
  encodeSite,
} from './tables';
import { addSegment, decodePacked, k, getMinimizerKey, SEGMENTS, TILE, tile } from './tile';
import { loadFullWord, hashCanonical, getBaseMask, reverseComplement } from './words';

/** A queued table entry. Entries are batched so that their buckets can be prefetched together. */
@unmanaged
class Entry {
  bucket: usize;
  fingerprint: u32;
  site: u32;
  firstKmer: i32;
  endKmer: i32;
}

const ENTRY_BYTES: usize = offsetof<Entry>();
const ENTRIES: usize = MINIMIZERS_END;
const ENTRIES_FULL: usize = ENTRIES + 256 * ENTRY_BYTES;

export function fillDirectory(firstRun: u32, from: i32, to: i32): void {
  for (let run = firstRun, position = from; position < to; position += 64) {
    while (getRunEnd(runs + RUN_BYTES * run) <= position) run++;
    store<u32>(directory + 4 * (position >>> 6), run);
  }
}

function findStringSegments(from: i32, to: i32): i32 {
  let count = 0;
  let first = from;
  for (let run = findRun(from), position = from; position < to; run += RUN_BYTES) {
    if (getRunColour(run) == GAP) {
      count = addSegment(count, first - from, position - from);
      first = getRunEnd(run);
    }
    position = getRunEnd(run);
  }
  return addSegment(count, first - from, to - from);
}

function queueMinimizer(address: usize, origin: i32, minimizer: i32, firstKmer: i32, endKmer: i32): usize {
  const entry = changetype<Entry>(address);
  const key = getMinimizerKey(minimizer);
  entry.bucket = getMinimizerBucket(key);
  entry.fingerprint = getFingerprint(<u32>key);
  entry.site = encodeSite(key, origin + minimizer);
  entry.firstKmer = origin + firstKmer;
  entry.endKmer = origin + endKmer;
  return address + ENTRY_BYTES;
}

/** Like `queueMinimizer`, but extends the entry of a tied minimizer that is among the last two queued. */
function requeueMinimizer(end: usize, origin: i32, minimizer: i32, firstKmer: i32, endKmer: i32): usize {
  for (let address = max(end - 2 * ENTRY_BYTES, tile + ENTRIES); address < end; address += ENTRY_BYTES) {
    const entry = changetype<Entry>(address);
    if (entry.site >> 1 != origin + minimizer || entry.endKmer != origin + firstKmer) continue;
    entry.endKmer = origin + endKmer;
    return end;
  }
  return queueMinimizer(end, origin, minimizer, firstKmer, endKmer);
}

function addQueuedMinimizers(end: usize): usize {
  prefetchAll(tile + ENTRIES, end, ENTRY_BYTES);
  for (let address = tile + ENTRIES; address < end; address += ENTRY_BYTES) {
    const entry = changetype<Entry>(address);
    if (!addMinimizer(entry.bucket, entry.fingerprint, entry.site)) setMarks(entry.firstKmer, entry.endKmer);
  }
  return tile + ENTRIES;
}

/**
 * The reverse strand breaks minimizer ties in the opposite direction, so a tied k-mer is inserted under both
 * minimizers.
 */
export function addMinimizers(from: i32, to: i32): void {
  let queueEnd = tile + ENTRIES;
  for (let origin = from; origin < to; origin += TILE) {
    const length = min(TILE, to - origin) + k - 1;
    decodePacked(strings + (origin >>> 2), length);
    hashCores(length);
    const segmentCount = findStringSegments(origin, min(to, origin + TILE));
    for (let segment = 0, lastPosition = -1; segment < segmentCount; segment++) {
      const end = load<i32>(tile + 8 * segment, SEGMENTS + 4);
      for (let kmer = load<i32>(tile + 8 * segment, SEGMENTS); kmer < end;) {
        const rank = findLowestRank(kmer);
        const left = findLeftMinimizer(kmer, rank);
        const right = findRightMinimizer(kmer, rank);
        const next = min(end, findWindowEnd(kmer, rank, left));
        if (left > lastPosition) queueEnd = inline.always(queueMinimizer(queueEnd, origin, left, kmer, next));
        else queueEnd = requeueMinimizer(queueEnd, origin, left, kmer, next);
        if (right != left) queueEnd = requeueMinimizer(queueEnd, origin, right, kmer, next);
        lastPosition = right;
        if (queueEnd >= tile + ENTRIES_FULL) queueEnd = addQueuedMinimizers(queueEnd);
        kmer = next;
      }
    }
  }
  addQueuedMinimizers(queueEnd);
}

function addQueuedKmers(end: usize): usize {
  prefetchAll(tile + ENTRIES, end, ENTRY_BYTES);
  for (let address = tile + ENTRIES; address < end; address += ENTRY_BYTES) {
    const entry = changetype<Entry>(address);
    addKmer(entry.bucket, entry.fingerprint, entry.site);
  }
  return tile + ENTRIES;
}

/** Adds the k-mers that `addMinimizers` marked, and clears their marks. */
export function addMarkedKmers(from: i32, to: i32): void {
  let queueEnd = tile + ENTRIES;
  for (let word = from; word < to; word += 64) {
    for (let bits = load<u64>(getMarkAddress(word)); bits; bits &= bits - 1) {
      const entry = changetype<Entry>(queueEnd);
      const position = word + <i32>ctz(bits);
      const kmer = loadFullWord(strings, position) & getBaseMask(k);
      const key = hashCanonical(kmer, reverseComplement(kmer, k));
      entry.site = encodeSite(key, position);
      entry.bucket = getKmerBucket(key);
      entry.fingerprint = getFingerprint(<u32>key);
      queueEnd += ENTRY_BYTES;
    }
    v128.store(getMarkAddress(word), i64x2.splat(0));
    if (queueEnd >= tile + ENTRIES_FULL) queueEnd = addQueuedKmers(queueEnd);
  }
  addQueuedKmers(queueEnd);
}
