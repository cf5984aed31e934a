/** Sample-level inference for shotgun reads: which species are present, and in what abundance. */
import type { SpeciesEvidence } from '../classifier/species-evidence.ts';
import { divideOrZero } from '../contract/common/format.ts';
import { sum } from '../contract/common/numbers.ts';
import type { Profile, SpeciesVerdict } from '../contract/data/profile.ts';
import type { Taxonomy } from '../contract/data/taxonomy.ts';
import { assignReads, type ClassOutcomes, type Organism } from './assignment.ts';
import { CandidateIndex } from './candidates.ts';
import { CoverageIndex } from './coverage.ts';
import { detectSpecies, findSupportedTaxon } from './detection.ts';
import { inferErrorRate } from './implied-errors.ts';

/** An unsupported species with fewer reads gets no coverage plot, which keeps the stored profile small. */
const MIN_PLOTTED_READS = 5;

/** Reads of a divergent organism often match nothing, and count towards its depth all the same. */
function getDepth({ status, reads, assignedBases, identity, genomeLength }: Organism): number {
  const bases = status === 'unsupported' ? reads.bases : assignedBases;
  const windowsPerRead = Math.max(1, reads.bases / reads.readCount / 150);
  const readMatchRate = 1 - (1 - identity.windowMatchRate) ** windowsPerRead;
  return bases / genomeLength / Math.max(0.25, readMatchRate);
}

function createVerdict(organism: Organism, totalDepth: number): SpeciesVerdict {
  const {
    species,
    status,
    cause,
    supportedTaxon,
    neighbour,
    reads,
    identity,
    minIdentity,
    genomeLength,
    genomeCoverage,
  } = organism;
  const isDetected = status !== 'unsupported';
  const depth = getDepth(organism);
  const expectedBreadth = -Math.expm1(-depth);
  const isPlotted = genomeCoverage && (isDetected || reads.readCount >= MIN_PLOTTED_READS);
  return {
    taxon: species,
    status,
    cause,
    supportedTaxon,
    neighbour,
    bestMatchReads: reads.readCount,
    reads: organism.assignedReads,
    relativeAbundance: isDetected ? divideOrZero(depth, totalDepth) : 0,
    identity: identity.identity,
    identityInterval: identity.interval,
    minIdentity,
    depth,
    breadth: expectedBreadth * organism.breadthRatio,
    expectedBreadth,
    genomeLength,
    genome: isPlotted
      ? {
          name: genomeCoverage.genome.name,
          observedPercents: Array.from(genomeCoverage.siteCounts, (siteCount, bin) =>
            siteCount ? Math.round((100 * genomeCoverage.observedCounts[bin]) / siteCount) : null,
          ),
          expectedPercent:
            -100 *
            organism.intactFraction *
            Math.expm1((-depth * reads.matchedKmers) / reads.bases / organism.intactFraction),
        }
      : undefined,
  };
}

/** `qualityErrorRate` is per base, and absent for reads without qualities. */
export function inferProfile(
  taxonomy: Taxonomy,
  evidence: SpeciesEvidence,
  qualityErrorRate?: number,
): { profile: Profile; outcomes: ClassOutcomes } {
  const assessSample = (errorRate = 0) => {
    const context = {
      taxonomy,
      k: evidence.k,
      errorRate,
      candidates: new CandidateIndex(evidence.classes),
      coverage: new CoverageIndex(evidence),
      viralGrids: new Map(),
      assessments: new Map(),
    };
    return { context, assessments: detectSpecies(context) };
  };
  const initial = assessSample(qualityErrorRate);
  const errorRate = qualityErrorRate ?? inferErrorRate(initial.assessments, evidence.k);
  const { context, assessments } = errorRate === qualityErrorRate ? initial : assessSample(errorRate);
  const organisms = assessments.map((assessment) => ({
    ...assessment,
    supportedTaxon: findSupportedTaxon(context, assessment),
    assignedReads: 0,
    assignedBases: 0,
  }));
  const outcomes = assignReads(context, organisms, evidence.matchCutoff === undefined);
  const totalDepth = sum(organisms.filter(({ status }) => status !== 'unsupported').map(getDepth));
  const species = organisms.map((organism) => createVerdict(organism, totalDepth));
  species.sort(
    (a, b) =>
      b.relativeAbundance - a.relativeAbundance || b.bestMatchReads - a.bestMatchReads || a.taxon - b.taxon,
  );
  return { profile: { errorRate, species }, outcomes };
}
