/**
 * genomes.bin has a sample of each reference genome's k-mers, in the genome's order. The index stores a k-mer once,
 * whichever genomes have it, so these give the coordinates of a coverage plot and identify the closest genome.
 */
import { join } from 'node:path';
import * as z from 'zod';
import type { GenomeSketches } from '../../../classifier/species-evidence.ts';
import { computeCrc32 } from '../../../io/checksum.ts';
import { readArrays, writeArrays } from '../../../storage/array-file.ts';
import { readDocuments } from '../../../storage/documents.ts';
import { createCorruptFileError } from '../../../storage/format.ts';

export interface StoredSketches extends GenomeSketches {
  /** Two words per site: 2 bits per base, first base lowest. */
  kmers: Uint32Array;
}

/** The `genomes` document of a classifier. */
const genomesSchema = z.object({
  checksum: z.number(),
  genomes: z.array(
    z.object({
      name: z.string(),
      species: z.int(),
      length: z.int(),
      firstSite: z.int(),
      endSite: z.int(),
      sharedFraction: z.number().optional(),
    }),
  ),
});

const getSketchPath = (directory: string) => join(directory, 'genomes.bin');
const computeChecksum = (kmers: Uint32Array) =>
  computeCrc32(new Uint8Array(kmers.buffer, kmers.byteOffset, kmers.byteLength), 0);

/** Returns the `genomes` document. */
export function writeSketches(
  directory: string,
  { genomes, kmers, bins }: StoredSketches,
): z.output<typeof genomesSchema> {
  writeArrays(getSketchPath(directory), { kmers, bins });
  return { checksum: computeChecksum(kmers), genomes };
}

/** Undefined for a classifier of marker genes, or of format version 1. */
export function readSketches(directory: string): StoredSketches | undefined {
  const document = readDocuments(directory, 'classifier', (documents) =>
    documents.readOptional('genomes', genomesSchema),
  );
  if (!document) return undefined;
  const path = getSketchPath(directory);
  const arrays = readArrays<Omit<StoredSketches, 'genomes'>>(path);
  if (computeChecksum(arrays.kmers) !== document.checksum)
    throw createCorruptFileError(path, 'it belongs to another classifier');
  return { ...arrays, genomes: document.genomes };
}
