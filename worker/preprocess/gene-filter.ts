/**
 * Finds read ends that lie outside the marker gene (tags, spacers and primers that are not in the table) by
 * comparing them with the reference's k-mers.
 */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../contract/common/numbers.ts';
import type { Overhang } from '../contract/data/preprocessing.ts';
import { getSequence } from '../io/batch.ts';
import { PrimerPair } from '../sequence/primers.ts';
import { readArrays, writeArrays } from '../storage/array-file.ts';
import type { Reference } from '../taxonomy/reference.ts';
import { CHUNK_BASES, getWorkspace, MAX_GENE_FILTER_WORDS } from './kernel.ts';

/** The words of the Bloom filter in kernels/reads/gene-filter.ts. Their number is a power of two. */
export type GeneFilter = Uint32Array;

const GENE_FILTER_FILE = 'gene-filter.bin';
/** A larger reference is subsampled. The ends of amplicons are conserved, so a subsample has their k-mers. */
const MAX_FILTER_BASES = 8e6;
const KMER_LENGTH = 16;
const MIN_READS = 5;
/** Below this fraction of k-mers in the filter, reads are too unlike the reference to locate the gene in. */
const MIN_PRESENT_FRACTION = 0.2;
const OVERHANG_QUANTILE = 0.95;

let loadedFilter: GeneFilter | undefined;

export function loadGeneFilter(filter: GeneFilter): void {
  if (filter === loadedFilter) return;
  const { kernel, geneFilter } = getWorkspace();
  geneFilter.set((loadedFilter = filter));
  kernel.useGeneFilter(geneFilter.byteOffset, Math.log2(filter.length));
}

/** Writes the filter of `reference`, or of its regions between `primers`, into a classifier's `directory`. */
export async function writeGeneFilter(
  reference: Reference,
  primers: string[] | undefined,
  directory: string,
): Promise<void> {
  const { kernel, memory, source, geneFilter } = getWorkspace();
  const wordCount = Math.min(MAX_GENE_FILTER_WORDS, 2 ** Math.ceil(Math.log2(2 + reference.bases / 2)));
  const stride = Math.ceil(reference.bases / MAX_FILTER_BASES);
  const primerPair = primers && new PrimerPair(primers);
  loadGeneFilter(new Uint32Array(wordCount));
  for await (const batch of reference.batches()) {
    for (let record = 0; record < batch.count; record++) {
      if ((batch.first + record) % stride) continue;
      const sequence = getSequence(batch, record).subarray(0, CHUNK_BASES);
      const region = primerPair?.findRegion(sequence) ?? sequence;
      memory.set(region, source);
      kernel.addGeneKmers(source, region.length);
    }
  }
  writeArrays(join(directory, GENE_FILTER_FILE), { words: geneFilter.slice(0, wordCount) });
}

/** Returns undefined for a classifier without a filter, such as one of genomes. */
export function readGeneFilter(directory: string): GeneFilter | undefined {
  const path = join(directory, GENE_FILTER_FILE);
  if (!existsSync(path)) return undefined;
  const { words } = readArrays<{ words: GeneFilter }>(path);
  // Shared, so that posting it with each batch copies nothing.
  const filter = new Uint32Array(new SharedArrayBuffer(words.byteLength));
  filter.set(words);
  return filter;
}

/**
 * Estimates the bases outside the gene at the start of `sequences`. Only the half that is most like the
 * reference is used: such reads match from their first base as often as anywhere else, unless something
 * precedes the gene. A novel organism's ends are therefore not cut.
 */
export function estimateOverhang(sequences: Uint8Array[], filter: GeneFilter, maxLength: number): Overhang {
  const { kernel, memory, source } = getWorkspace();
  loadGeneFilter(filter);
  const measurements = sequences.flatMap((sequence) => {
    const length = Math.min(sequence.length, maxLength + 200);
    memory.set(sequence.subarray(0, length), source);
    const offset = kernel.measureGene(source, length);
    if (offset < 0 || offset > maxLength) return [];
    return { offset, presentFraction: kernel.presentCount.value / (length - offset - KMER_LENGTH + 1) };
  });
  const closest = measurements
    .sort((a, b) => b.presentFraction - a.presentFraction)
    .slice(0, Math.ceil(sequences.length / 2));
  const expectedAtStart = sum(closest.map(({ presentFraction }) => presentFraction));
  const offsets = closest.map(({ offset }) => offset).sort((a, b) => a - b);
  const hasOverhang =
    closest.length >= Math.max(MIN_READS, sequences.length / 5) &&
    expectedAtStart >= MIN_PRESENT_FRACTION * closest.length &&
    offsets.filter((offset) => offset === 0).length < expectedAtStart / 2;
  if (!hasOverhang) return { median: 0, max: 0 };
  return {
    median: offsets[offsets.length >> 1],
    max: offsets[Math.floor(OVERHANG_QUANTILE * offsets.length)],
  };
}
