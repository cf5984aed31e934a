/** Cuts a block of the reference into windows, so that every copy of a k-mer goes to the same partition. */
import { startItem } from './items';
import {
  findLeftMinimizer,
  findLowestRank,
  findRightMinimizer,
  findWindowEnd,
  hashCores,
  MINIMIZERS_END,
} from './minimizers';
import { encodeLetters, findSegments, k, getMinimizerKey, PACKED, SEGMENTS, tile } from './tile';
import { loadFullWord, getBaseMask, reduceHash, loadWord } from './words';

/** Up to 16 consecutive k-mers with one minimizer. */
@unmanaged
export class Window {
  /** The first 32 bases. */
  bases: u64;
  /** Low 28 bits: the next 14 bases. High 4 bits: the k-mer count minus 1. */
  tailAndCount: u32;
  /** High bits: the position in the block. Low bits: the bin, a cache-sized part of the partition. */
  positionAndBin: u32;
  taxon: u32;
}

export const WINDOW_BYTES: u32 = offsetof<Window>();
export const COUNT_SHIFT: u32 = 28;
export const BIN_BITS: u32 = 11;
export const BIN_COUNT: u32 = 1 << BIN_BITS;

const RECENT_WINDOWS: usize = MINIMIZERS_END;
const RECENT_BITS: u32 = 12;
export const SPLIT_END: usize = RECENT_WINDOWS + (WINDOW_BYTES << RECENT_BITS);

let partitions: u32 = 0;
/** The end and the taxon of the current sequence, as addresses in the block's arrays. */
let sequenceEnd: usize = 0;
let sequenceTaxon: usize = 0;

export function startSplitting(partitionCount: u32, starts: usize, taxa: usize): void {
  partitions = partitionCount;
  sequenceEnd = starts + 4;
  sequenceTaxon = taxa;
  memory.fill(tile + RECENT_WINDOWS, 0xff, SPLIT_END - RECENT_WINDOWS);
}

/**
 * Detects a window recently emitted for the same taxon. Satellite DNA would otherwise add millions to one
 * partition.
 */
function isRepeat(window: Window): bool {
  const slot = <u32>((window.bases * 0x9e3779b97f4a7c15) >> (64 - RECENT_BITS));
  const recent = changetype<Window>(tile + RECENT_WINDOWS + WINDOW_BYTES * slot);
  if (
    recent.bases == window.bases &&
    recent.tailAndCount == window.tailAndCount &&
    recent.taxon == window.taxon
  )
    return true;
  recent.bases = window.bases;
  recent.tailAndCount = window.tailAndCount;
  recent.taxon = window.taxon;
  return false;
}

/** Writes an item for each window of a tile that starts at `origin` in its block. Returns their end. */
export function splitTile(origin: i32, length: i32, items: usize): usize {
  encodeLetters(length);
  hashCores(length);
  const segmentCount = findSegments(length);
  for (let segment = 0; segment < segmentCount; segment++) {
    let kmer = load<i32>(tile + 8 * segment, SEGMENTS);
    const end = load<i32>(tile + 8 * segment, SEGMENTS + 4);
    for (; load<i32>(sequenceEnd) <= origin + kmer; sequenceEnd += 4) sequenceTaxon += 4;
    while (kmer < end) {
      const rank = findLowestRank(kmer);
      const left = findLeftMinimizer(kmer, rank);
      const right = findRightMinimizer(kmer, rank);
      const next = min(end, findWindowEnd(kmer, rank, left));
      let hash = getMinimizerKey(left) | 1;
      // The other strand swaps the two picks.
      if (right != left) hash += getMinimizerKey(right) | 1;
      const window = changetype<Window>(startItem(items, reduceHash(hash, partitions), WINDOW_BYTES));
      const bases = next - kmer + k - 1;
      window.bases = loadFullWord(tile + PACKED, kmer) & select<u64>(getBaseMask(bases), -1, bases < 32);
      window.tailAndCount =
        (<u32>(loadWord(tile + PACKED, kmer + 32) & getBaseMask(max(0, bases - 32)))) |
        ((next - kmer - 1) << COUNT_SHIFT);
      window.positionAndBin = ((origin + kmer) << BIN_BITS) | ((<u32>hash) >> (32 - BIN_BITS));
      window.taxon = load<u32>(sequenceTaxon);
      if (!isRepeat(window)) items = changetype<usize>(window) + WINDOW_BYTES;
      kmer = next;
    }
  }
  return items;
}
