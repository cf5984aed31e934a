/**
 * Bit matrix of the PC-mer features present in each reference (kernels/neighbours/feature-search.ts gives
 * the layout). It is many times larger than the sequences and fast to compute from them, so it is stored only for a large reference.
 */
import * as z from 'zod';
import { InputError } from '../../contract/common/failure.ts';
import { getReverseComplementFeature } from '../../encoding/pcmer.ts';
import type { Heap } from '../../runtime/heap.ts';
import { createInsufficientMemoryError, getBaselineBytes } from '../../runtime/memory.ts';
import type { Library } from './library.ts';

export const TILE_ENTRIES = 512;
const ROW_BYTES = TILE_ENTRIES / 8;
const RESERVED_ROWS = 2;
/**
 * A third of the features at k = 16, or one per base. Windows overlap, so the others add little information.
 */
const MAX_ROWS = 32_768;
const MIN_ROWS = 8192;
const MAX_INDEX_BYTES = 1.2e9;

/** A long sequence would contain every feature, so it is indexed as overlapping entries. */
export const MAX_ENTRY_LENGTH = 4000;
const ENTRY_STEP = 3000;

export const indexSettingsSchema = z.object({
  k: z.number(),
  /** Approximate number of indexed features. */
  featureCount: z.number(),
});
export type IndexSettings = z.output<typeof indexSettingsSchema>;

/** All arrays are in one heap. An entry is a reference sequence, or a window of a long one. */
export interface FeatureIndex {
  memory: WebAssembly.Memory;
  k: number;
  rowByFeature: Uint16Array;
  tilesAddress: number;
  tileBytes: number;
  tileCount: number;
  isFilled: boolean;
  /** By entry: the address and length of its bases, its sequence index and its taxon. */
  addresses: Uint32Array;
  lengths: Uint32Array;
  sequences: Uint32Array;
  taxa: Int32Array;
  /** Sequence s has the entries [firstEntries[s], firstEntries[s + 1]). */
  firstEntries: Uint32Array;
}

function computeFirstEntries({ starts }: Library): Uint32Array {
  const entryOffsets = new Uint32Array(starts.length);
  for (let end = 1; end < starts.length; end++) {
    const excess = Math.max(0, starts[end] - starts[end - 1] - MAX_ENTRY_LENGTH);
    entryOffsets[end] = entryOffsets[end - 1] + 1 + Math.ceil(excess / ENTRY_STEP);
  }
  return entryOffsets;
}

/**
 * Returns the number of features to index: MAX_ROWS, or as many as fit in `memory` bytes with the library and `reservedBytes`.
 */
export function chooseFeatureCount(library: Library, memory: number, reservedBytes = 0): number {
  const bytesPerFeature = ROW_BYTES * Math.ceil(computeFirstEntries(library).at(-1)! / TILE_ENTRIES);
  const minIndexBytes = MIN_ROWS * bytesPerFeature;
  if (minIndexBytes > MAX_INDEX_BYTES)
    throw new InputError('The reference exceeds PC-mer’s limit of one million sequences.');
  const usedBytes = getBaselineBytes({ memory }) + reservedBytes;
  const freeBytes = memory - usedBytes;
  if (freeBytes < minIndexBytes) throw createInsufficientMemoryError(usedBytes + minIndexBytes, { memory });
  return Math.min(MAX_ROWS, Math.floor(Math.min(MAX_INDEX_BYTES, freeBytes) / bytesPerFeature));
}

/**
 * Assigns rows to a uniform sample of the features. Of two reverse-complement partners, only the lower index
 * is looked up.
 */
function assignRows(rowByFeature: Uint16Array, { k, featureCount }: IndexSettings): number {
  const sampledFraction = featureCount / (rowByFeature.length / 2);
  let rowCount = RESERVED_ROWS;
  for (let feature = 0; feature < rowByFeature.length; feature++) {
    const hashFraction = (Math.imul(feature, 0x9e3779b9) >>> 0) / 2 ** 32;
    if (hashFraction < sampledFraction && feature <= getReverseComplementFeature(feature, k))
      rowByFeature[feature] = rowCount++;
  }
  return rowCount;
}

/** Allocates an index with `storedTiles`, or with empty tiles for the threads to fill. All arrays must be in `heap`. */
export function allocateIndex(
  library: Library,
  settings: IndexSettings,
  heap: Heap,
  storedTiles?: Uint8Array,
): FeatureIndex {
  const firstEntries = computeFirstEntries(library);
  const entryCount = firstEntries.at(-1)!;
  const [addresses, lengths, sequences] = [0, 1, 2].map(() => heap.allocate(Uint32Array, entryCount));
  const taxa = heap.allocate(Int32Array, entryCount);
  library.taxa.forEach((taxon, sequence) => {
    let start = library.starts[sequence];
    for (let entry = firstEntries[sequence]; entry < firstEntries[sequence + 1]; entry++) {
      addresses[entry] = library.bases.byteOffset + start;
      lengths[entry] = Math.min(MAX_ENTRY_LENGTH, library.starts[sequence + 1] - start);
      sequences[entry] = sequence;
      taxa[entry] = taxon;
      start += ENTRY_STEP;
    }
  });
  const rowByFeature = heap.allocate(Uint16Array, 3 << settings.k);
  const tileBytes = ROW_BYTES * assignRows(rowByFeature, settings);
  const tileCount = Math.ceil(entryCount / TILE_ENTRIES);
  const tilesAddress = (storedTiles ?? heap.allocate(Uint8Array, tileCount * tileBytes)).byteOffset;
  const { memory } = heap;
  return {
    memory,
    k: settings.k,
    rowByFeature,
    tilesAddress,
    tileBytes,
    tileCount,
    isFilled: storedTiles !== undefined,
    addresses,
    lengths,
    sequences,
    taxa,
    firstEntries,
  };
}
