/** Decides whether one species is present, given the other detected species. docs/methods/species.md has the rules. */
import { MAX_VIRAL_GENOME_LENGTH, type Genome } from '../classifier/species-evidence.ts';
import type { SpeciesVerdict } from '../contract/data/profile.ts';
import { getTaxonPath, type Taxonomy } from '../contract/data/taxonomy.ts';
import { assertMemoryAvailable } from '../runtime/memory.ts';
import type { CandidateIndex, SpeciesReads } from './candidates.ts';
import {
  countCoveredBins,
  estimateCarriedKmers,
  type CoverageIndex,
  type GenomeCoverage,
  type KmerCoverages,
} from './coverage.ts';
import { estimateIdentity, includeWeakReads, type IdentityEstimate } from './identity.ts';
import { hasRarerOrganism, isMobileElement, isWithinSpillOver } from './spill-over.ts';
import { estimateViralIdentity, type ViralGrids } from './viral-identity.ts';

/** Memory of one species' assessment and stored verdict. */
const ASSESSMENT_BYTES = 4096;

/** The upper end of the usual species boundary for prokaryotes, 95 to 96% ANI, and how far genomes may lower it. */
const CELLULAR_IDENTITY = { boundary: 0.96, floor: 0.93 };
/** Viral species, and labels above species, are far wider. */
const WIDE_IDENTITY = { boundary: 0.85, floor: 0.8 };
/** A new strain may be this much further from the reference genomes of its species than they are from each other. */
const RADIUS_MARGIN = 0.01;
const WIDE_RANK_PATTERN =
  /^(super|sub|infra)?(domain|realm|kingdom|phylum|division|class|order|family|tribe|genus|directory|folder)$/;

/** The reads that a species wins from a neighbour are its most similar ones, which raises its identity. */
const SELECTION_BIAS = 0.01;
/** Coverage is narrow below these fractions of the expected distinct k-mers, or of the expected genome bins. */
const MIN_KMER_BREADTH_RATIO = 0.15;
const MIN_BIN_BREADTH_RATIO = 0.4;
/** Fewer expected bins cannot show clustering. */
const MIN_EXPECTED_BINS = 4;
/** More distinct k-mers than a large plasmid has are never narrow. */
const MAX_NARROW_KMERS = 500_000;
/** Inexact matches need this many reads to be more than a conserved gene or a repeat of unrelated DNA. */
const MIN_INEXACT_READS = 5;
/** Fewer long reads or contigs suffice if they match in this many windows. */
const MIN_INEXACT_WINDOWS = 20;
/** Below this, the matches are single k-mers, such as read errors make in the conserved genes of another organism. */
const MIN_HOMOLOGOUS_IDENTITY = 0.7;

export interface SampleContext {
  taxonomy: Taxonomy;
  k: number;
  errorRate: number;
  candidates: CandidateIndex;
  coverage: CoverageIndex;
  viralGrids: ViralGrids;
  /** The latest assessment of each detected species. */
  assessments: Map<number, Assessment>;
}

export interface Assessment extends Pick<
  SpeciesVerdict,
  'status' | 'cause' | 'neighbour' | 'minIdentity' | 'genomeLength'
> {
  species: number;
  isViral: boolean;
  reads: SpeciesReads;
  identity: IdentityEstimate;
  kmers: KmerCoverages;
  /** The fraction of the reference's k-mers that divergence leaves unchanged. */
  intactFraction: number;
  /** The fraction of the genome that its exclusive k-mers come from, judged by how often they are repeated. */
  carriedFraction: number;
  /** Observed breadth over that expected at its depth and identity; at most 1. */
  breadthRatio: number;
  genomeCoverage?: GenomeCoverage;
  /** Another species that the organism is about as close to. */
  twin?: number;
}

function isViralSpecies(taxonomy: Taxonomy, species: number, genomeLength: number): boolean {
  const domain = taxonomy.names[getTaxonPath(taxonomy, species)[0]];
  return (
    domain === 'Viruses' ||
    (genomeLength <= MAX_VIRAL_GENOME_LENGTH && !/^(Bacteria|Archaea|Eukaryota)$/.test(domain))
  );
}

function getMinIdentity(
  { taxonomy, k }: SampleContext,
  species: number,
  genomes: Genome[],
  isViral: boolean,
): number {
  const { boundary, floor } =
    isViral || WIDE_RANK_PATTERN.test(taxonomy.ranks[species]) ? WIDE_IDENTITY : CELLULAR_IDENTITY;
  // Genomes that share almost nothing with the rest are fragments or mislabelled, as the lowest tenth may be.
  const fractions = genomes
    .map(({ sharedFraction = 0 }) => sharedFraction)
    .filter((fraction) => fraction > floor ** k / 2);
  const radius = (fractions.sort((a, b) => a - b)[Math.floor(fractions.length / 10)] ?? 1) ** (1 / k);
  return Math.min(boundary, Math.max(floor, radius - RADIUS_MARGIN));
}

/** Returns undefined if the other detected species match all reads of `species` at least as well. */
export function assessSpecies(context: SampleContext, species: number): Assessment | undefined {
  const { k, errorRate, candidates, coverage, assessments } = context;
  const isDetected = candidates.detected.has(species);
  const reads = candidates.sumReads(species);
  if (reads.readCount === 0) return undefined;
  assertMemoryAvailable(ASSESSMENT_BYTES, 'Assessing the species');
  const kmers = coverage.countKmers(species, isDetected);
  const { exclusive, all } = kmers;
  const genomeCoverage = coverage.getGenomeCoverage(species, isDetected);
  const genomeLength = genomeCoverage?.genome.length ?? all.total;
  const isViral = isViralSpecies(context.taxonomy, species, genomeLength);
  const minIdentity = getMinIdentity(context, species, coverage.getGenomes(species), isViral);
  // Reads that tie with a detected species are its most conserved ones, and identity needs them too.
  const withTies = candidates.sumReads(species, true);
  const tiedSums = includeWeakReads(withTies, withTies.weakReads);
  const identity = isViral
    ? estimateViralIdentity({ sums: tiedSums, bases: withTies.bases, kmers: all, genomeLength }, context)
    : estimateIdentity(tiedSums, k, errorRate);
  const isSimilar = identity.plausibleIdentity >= minIdentity;

  // The k-mers that the organism should have are fewer if it has diverged, so divergence is not taken for narrowness.
  const intactFraction = Math.min(1, identity.kmerMatchRate / (1 - errorRate) ** k);
  const carriedKmers = Math.max(1, exclusive.total * Math.min(1, genomeLength / all.total) * intactFraction);
  const expectedKmers = -carriedKmers * Math.expm1(-Math.max(1, reads.gainedKmers) / carriedKmers);
  const kmerRatio = exclusive.observed / expectedKmers;
  const distinctReadCount = reads.readCount * Math.min(1, all.observed / reads.matchedKmers);
  const bins = genomeCoverage && countCoveredBins(genomeCoverage, distinctReadCount);
  const binRatio = bins && bins.expected >= MIN_EXPECTED_BINS ? bins.covered / bins.expected : 1;
  const carriedFraction = estimateCarriedKmers(exclusive) / carriedKmers;
  const isSmall = exclusive.observed < MAX_NARROW_KMERS;
  const isNarrow = isSmall && (kmerRatio < MIN_KMER_BREADTH_RATIO || binRatio < MIN_BIN_BREADTH_RATIO);
  const isMobile = isSmall && isMobileElement(context, { reads, kmers, carriedFraction });

  const [neighbour, sharedReadCount = 0] =
    [...reads.sharedReadCounts].sort((a, b) => b[1] - a[1] || a[0] - b[0]).at(0) ?? [];
  const neighbourAssessment = neighbour === undefined ? undefined : assessments.get(neighbour);
  const isClearlySimilar = isSimilar && identity.identity >= minIdentity + SELECTION_BIAS;
  const isSpillOver =
    neighbourAssessment !== undefined &&
    reads.readCount < neighbourAssessment.reads.readCount &&
    (isWithinSpillOver(k, kmers, isViral, neighbourAssessment) ||
      (!isClearlySimilar && sharedReadCount > reads.readCount / 2)) &&
    !hasRarerOrganism(context, kmers, reads.readCount, neighbourAssessment);

  const isExact = identity.identity >= CELLULAR_IDENTITY.boundary && exclusive.observed >= k;
  const isWeak =
    !isExact &&
    ((reads.readCount < MIN_INEXACT_READS && reads.windowCount < MIN_INEXACT_WINDOWS) ||
      exclusive.observed < 4 * k ||
      identity.identity < MIN_HOMOLOGOUS_IDENTITY);
  const rejection = isSpillOver
    ? 'spill-over'
    : isNarrow
      ? 'narrow'
      : isMobile
        ? 'mobile'
        : isWeak
          ? 'weak'
          : undefined;
  const doubt = !isSimilar ? 'divergent' : reads.untiedReadCount === 0 ? 'indistinguishable' : undefined;
  return {
    species,
    isViral,
    status: rejection ? 'unsupported' : doubt ? 'related' : 'present',
    cause: rejection ?? doubt,
    neighbour,
    reads,
    identity,
    minIdentity,
    kmers,
    carriedFraction,
    intactFraction,
    breadthRatio: Math.min(1, kmerRatio, binRatio < MIN_BIN_BREADTH_RATIO ? binRatio : 1),
    genomeLength,
    genomeCoverage,
  };
}
