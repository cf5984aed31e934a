/** What a classifier of genomes reports about a whole sample, for the species verdicts in worker/abundance. */
import { getAncestorsAtRank, type Taxonomy } from '../contract/data/taxonomy.ts';
import type { Calls } from './calls.ts';
import type { ReadClasses } from './read-classes.ts';

/**
 * By taxon: the taxon that gets a verdict for its sequences. That is its species, or the taxon itself where the
 * lineage has none. All are called species here.
 */
export function getSpeciesTaxa(taxonomy: Taxonomy): Int32Array {
  return getAncestorsAtRank(taxonomy, 'species').map((species, taxon) => species || taxon);
}

/** Genomes up to this length are treated as viral, whatever their lineage. */
export const MAX_VIRAL_GENOME_LENGTH = 300_000;

export interface Genome {
  name: string;
  species: number;
  length: number;
  /** Its sites are [firstSite, endSite). */
  firstSite: number;
  endSite: number;
  /** Fraction of its sites that another genome of its species has; absent if it is the only one. */
  sharedFraction?: number;
}

/** A site is one sampled k-mer of one genome. */
export interface GenomeSketches {
  /** Sorted by species. */
  genomes: Genome[];
  /** By site: which of the genome's `COVERAGE_BIN_COUNT` equal parts contains it. */
  bins: Uint8Array;
}

/** The records of one block of calls. */
export interface ClassBlock {
  /** By record: 2 x (index in `classIndices` + 1), plus 1 if it has an entry in `candidateScores`; 0 without a match. */
  recordClasses: Uint32Array;
  /** The sample's class for each class of the block. */
  classIndices: Uint32Array;
  /** For each record with several candidates: its length, their count, and a (species, match score) pair for each. */
  candidateScores: Uint32Array;
  /** Copies of the stored arrays, which are slow to decompress. */
  calls: Calls;
  sizes?: Uint32Array;
}

/** A colour is a set of reference taxa; each distinct k-mer of the reference has one. */
export interface ColourCounts {
  /** By colour: its distinct k-mers. */
  kmerCounts: Uint32Array;
  /** Triples of (colour, its k-mers observed in the sample, those observed more than once). A colour may recur. */
  observed: Uint32Array;
  /** Lists the colours that contain `species`. */
  getColours(species: number): Uint32Array;
}

export interface SpeciesEvidence {
  k: number;
  /** The user's minimum match rate, from 0 to 1. If absent, the cut-off is derived from the sample. */
  matchCutoff?: number;
  classes: ReadClasses;
  readClassBlocks(): Iterable<ClassBlock>;
  colours: ColourCounts;
  /** Absent for a classifier of format version 1. */
  sketches?: GenomeSketches;
  /** Pairs of (site, colour), for the sites whose k-mer was observed. */
  observedSites: Uint32Array;
}
