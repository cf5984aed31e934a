/**
 * kmers.bin stores each distinct k-mer of the reference once, with its colour: the taxa whose sequences
 * contain it. The file is blocks of strings followed by a summary. The lookup tables are not stored; they are
 * built on load, for as many blocks at a time as memory allows.
 */
import { join } from 'node:path';
import type { KmerCounts } from '../../../contract/data/cometa.ts';
import { ArrayFileReader } from '../../../storage/array-file.ts';

/** The colour of positions where no k-mer starts. */
export const GAP = -1;
/** A block's position count is a multiple of this, so that blocks can be concatenated. */
export const ALIGNMENT = 64;

/** Sets of two or more taxa, each sorted ascending: set s is setTaxa[setStarts[s], setStarts[s + 1]). */
export type TaxonSets = {
  setStarts: Uint32Array;
  setTaxa: Uint16Array | Uint32Array;
};

export type StringBlock = TaxonSets & {
  /** Concatenated strings of overlapping k-mers: four bases per byte, first base in the lowest bits. */
  bases: Uint8Array;
  /**
   * Pairs of (end position, colour). A colour below the taxon count is that single taxon; higher colours
   * index the block's sets. Every string ends in a GAP run of at least k - 1 positions.
   */
  runs: Int32Array;
};

export type IndexSummary = KmerCounts & {
  blockKmers: Uint32Array;
  blockStrings: Uint32Array;
  /** CRC-32 of all blocks. classifier.sqlite stores a copy, so that another classifier's file is rejected. */
  checksum: Uint32Array;
};

export interface Index {
  file: string;
  k: number;
  summary: IndexSummary;
}

export const getIndexFilePath = (directory: string) => join(directory, 'kmers.bin');

export function withIndexFile<Result>(file: string, read: (reader: ArrayFileReader) => Result): Result {
  const reader = new ArrayFileReader(file);
  try {
    return read(reader);
  } finally {
    reader.close();
  }
}
