/** Which of a species' k-mers a sample has, and where they lie on its closest genome. */
import type { Genome, SpeciesEvidence } from '../classifier/species-evidence.ts';
import { sum } from '../contract/common/numbers.ts';
import { COVERAGE_BIN_COUNT } from '../contract/data/profile.ts';
import { solveIncreasing } from './identity.ts';

export interface KmerCoverage {
  total: number;
  observed: number;
  /** Observed more than once. */
  repeated: number;
}

export type KmerCoverages = Record<'shared' | 'exclusive' | 'all', KmerCoverage>;

/** Beyond this depth, nearly every k-mer is repeated. */
const MAX_KMER_DEPTH = 20;

/** The Poisson depth at which as many of the observed k-mers would be repeated. Duplicate reads raise it. */
export function estimateKmerDepth({ observed, repeated }: KmerCoverage): number {
  return solveIncreasing((depth) => 1 - depth / Math.expm1(depth), repeated / observed, 1e-9, MAX_KMER_DEPTH);
}

/** Estimates how many of the k-mers the sample's DNA has, including those that no read happened to cover. */
export function estimateCarriedKmers(kmers: KmerCoverage): number {
  return kmers.observed / -Math.expm1(-estimateKmerDepth(kmers));
}

export interface GenomeCoverage {
  genome: Genome;
  /** By bin: the genome's sites, those observed, and those observed that no other detected species has. */
  siteCounts: Uint32Array;
  observedCounts: Uint32Array;
  exclusiveCounts: Uint32Array;
}

export class CoverageIndex {
  private readonly evidence: SpeciesEvidence;
  /** By colour. */
  private readonly observedKmers: Uint32Array;
  private readonly repeatedKmers: Uint32Array;
  private readonly detectedSpeciesCounts: Int32Array;
  /** By site: 1 + the colour of its k-mer if that was observed, else 0. */
  private readonly siteColours: Uint32Array;
  private readonly genomesBySpecies: Map<number, Genome[]>;
  private readonly closestGenomes = new Map<number, Genome | undefined>();

  constructor(evidence: SpeciesEvidence) {
    const { colours, sketches, observedSites } = (this.evidence = evidence);
    const { observed, kmerCounts } = colours;
    this.observedKmers = new Uint32Array(kmerCounts.length);
    this.repeatedKmers = new Uint32Array(kmerCounts.length);
    this.detectedSpeciesCounts = new Int32Array(kmerCounts.length);
    for (let offset = 0; offset < observed.length; offset += 3) {
      this.observedKmers[observed[offset]] += observed[offset + 1];
      this.repeatedKmers[observed[offset]] += observed[offset + 2];
    }
    this.siteColours = new Uint32Array(sketches?.bins.length ?? 0);
    for (let offset = 0; offset < observedSites.length; offset += 2)
      this.siteColours[observedSites[offset]] = observedSites[offset + 1] + 1;
    this.genomesBySpecies = Map.groupBy(sketches?.genomes ?? [], ({ species }) => species);
  }

  /** Records that `species` is now detected (+1), or no longer (-1). */
  updateDetected(species: number, change: 1 | -1): void {
    for (const colour of this.evidence.colours.getColours(species))
      this.detectedSpeciesCounts[colour] += change;
  }

  /** Divides the k-mers of `species` into those that another detected species has, and the rest. */
  countKmers(species: number, isDetected: boolean): KmerCoverages {
    const [shared, exclusive] = [0, 1].map(() => ({ total: 0, observed: 0, repeated: 0 }));
    const { colours } = this.evidence;
    for (const colour of colours.getColours(species)) {
      const counts = this.detectedSpeciesCounts[colour] > Number(isDetected) ? shared : exclusive;
      counts.total += colours.kmerCounts[colour];
      counts.observed += this.observedKmers[colour];
      counts.repeated += this.repeatedKmers[colour];
    }
    const all = {
      total: shared.total + exclusive.total,
      observed: shared.observed + exclusive.observed,
      repeated: shared.repeated + exclusive.repeated,
    };
    return { shared, exclusive, all };
  }

  getGenomes(species: number): Genome[] {
    return this.genomesBySpecies.get(species) ?? [];
  }

  /** Weighs the count of observed sites with their fraction, so that neither a fragment nor a large genome wins. */
  findClosestGenome(species: number): Genome | undefined {
    return this.closestGenomes.getOrInsertComputed(species, () => {
      let closest: Genome | undefined;
      let maxScore = -1;
      for (const genome of this.getGenomes(species)) {
        let observedCount = 0;
        for (let site = genome.firstSite; site < genome.endSite; site++)
          if (this.siteColours[site]) observedCount++;
        const score =
          (observedCount ** 2 + 1e-9 * genome.length) / Math.max(1, genome.endSite - genome.firstSite);
        if (score > maxScore) [closest, maxScore] = [genome, score];
      }
      return closest;
    });
  }

  getGenomeCoverage(species: number, isDetected: boolean): GenomeCoverage | undefined {
    const genome = this.findClosestGenome(species);
    if (!genome) return undefined;
    const { bins } = this.evidence.sketches!;
    const [siteCounts, observedCounts, exclusiveCounts] = [0, 1, 2].map(
      () => new Uint32Array(COVERAGE_BIN_COUNT),
    );
    for (let site = genome.firstSite; site < genome.endSite; site++) {
      siteCounts[bins[site]]++;
      if (!this.siteColours[site]) continue;
      observedCounts[bins[site]]++;
      if (this.detectedSpeciesCounts[this.siteColours[site] - 1] === Number(isDetected))
        exclusiveCounts[bins[site]]++;
    }
    return { genome, siteCounts, observedCounts, exclusiveCounts };
  }
}

/** A fragment or an amplicon covers several shorter bins at once, so those are joined. */
const MIN_BIN_LENGTH = 800;
const MAX_JOINED_BINS = 16;

/**
 * Counts the bins with an observed exclusive site, and the number expected if as many independent observations fell
 * anywhere on the genome. The sites of one read are not independent, so there are at most `readCount`, which
 * excludes duplicates.
 */
export function countCoveredBins({ genome, siteCounts, exclusiveCounts }: GenomeCoverage, readCount: number) {
  const joinedCount = Math.min(
    MAX_JOINED_BINS,
    Math.ceil((MIN_BIN_LENGTH * COVERAGE_BIN_COUNT) / genome.length),
  );
  const countBins = (counts: Uint32Array) =>
    new Set(
      counts
        .keys()
        .filter((bin) => counts[bin])
        .map((bin) => Math.floor(bin / joinedCount)),
    ).size;
  const observationCount = Math.min(readCount, sum(exclusiveCounts));
  const binCount = Math.max(1, countBins(siteCounts));
  return {
    covered: countBins(exclusiveCounts),
    expected: -binCount * Math.expm1(-observationCount / binCount),
  };
}
