/** Explains a sample greedily: the species that explains the most bases is assessed first. */
import { findLowestCommonAncestor, getTaxonPath, isInClade, ROOT } from '../contract/data/taxonomy.ts';
import { estimateCarriedKmers } from './coverage.ts';
import { isSingleOrganism } from './spill-over.ts';
import { assessSpecies, type Assessment, type SampleContext } from './verdict.ts';

/** Species of one genus are usually above this identity, where their k-mers match at all. */
const MIN_GENUS_IDENTITY = 0.88;
/** Unrelated bacteria match in parts of their rRNA operon, which is this long, at up to this identity. */
const CONSERVED_GENES = { maxKmers: 5000, maxIdentity: 0.92 };
/** A related organism is assigned to the smallest clade that has the best match of this fraction of its reads. */
const MIN_CLADE_READ_FRACTION = 0.75;

function setDetected(
  { candidates, coverage, assessments }: SampleContext,
  species: number,
  assessment?: Assessment,
): void {
  if (candidates.detected.has(species) !== !!assessment)
    coverage.updateDetected(species, assessment ? 1 : -1);
  if (assessment) {
    candidates.detected.add(species);
    assessments.set(species, assessment);
  } else {
    candidates.detected.delete(species);
    assessments.delete(species);
  }
}

function reassessSpecies(context: SampleContext, species: number): void {
  const assessment = assessSpecies(context, species);
  setDetected(context, species, assessment?.status === 'unsupported' ? undefined : assessment);
}

/** A gain only falls as species are detected, so it is recomputed only for the species at the top of the queue. */
function addSpeciesGreedily(context: SampleContext, speciesList: number[]): void {
  const { candidates } = context;
  const queue = speciesList.map((species) => ({ species, gain: candidates.computeGain(species) }));
  queue.sort((a, b) => a.gain - b.gain || b.species - a.species);
  for (let top; (top = queue.pop());) {
    const gain = candidates.computeGain(top.species);
    const index = queue.findLastIndex((entry) => entry.gain <= gain) + 1;
    if (index < queue.length) queue.splice(index, 0, { ...top, gain });
    else reassessSpecies(context, top.species);
  }
}

/** Replaces each two present species that are one organism by one related organism. Returns the removed species. */
function mergeTwins(context: SampleContext): Set<number> {
  const { assessments } = context;
  const removedSpecies = new Set<number>();
  for (const minor of [...assessments.values()].sort((a, b) => a.reads.readCount - b.reads.readCount)) {
    const major = assessments.get(minor.neighbour ?? ROOT);
    if (
      minor.status !== 'present' ||
      major?.status !== 'present' ||
      major.reads.readCount <= minor.reads.readCount ||
      !isSingleOrganism(context, major, minor)
    )
      continue;
    setDetected(context, minor.species);
    removedSpecies.add(minor.species);
    const merged = assessSpecies(context, major.species)!;
    setDetected(context, major.species, {
      ...merged,
      status: 'related',
      cause: 'indistinguishable',
      twin: minor.species,
    });
  }
  return removedSpecies;
}

/** Returns an assessment of each species that is detected, or that matches some read better than those do. */
export function detectSpecies(context: SampleContext): Assessment[] {
  const { candidates, assessments } = context;
  const speciesList = candidates.listSpecies();
  const listRejected = () => speciesList.filter((species) => !candidates.detected.has(species));
  // A species with many genomes can lead on the reads of two relatives that are detected after it. It is removed
  // again, and the second round reconsiders the species that it had explained.
  for (let round = 0; round < 2; round++) {
    addSpeciesGreedily(context, listRejected());
    for (const species of [...candidates.detected]) reassessSpecies(context, species);
  }
  const mergedSpecies = mergeTwins(context);
  const rejected = listRejected().flatMap((species) => assessSpecies(context, species) ?? []);
  return [
    ...assessments.values(),
    ...rejected.map((assessment): Assessment =>
      assessment.status === 'unsupported'
        ? assessment
        : {
            ...assessment,
            status: 'unsupported',
            cause: mergedSpecies.has(assessment.species) ? 'spill-over' : 'weak',
          },
    ),
  ];
}

/** The deepest taxon that the reads of an assessed species support. */
export function findSupportedTaxon(context: SampleContext, assessment: Assessment): number {
  const { taxonomy, candidates } = context;
  const { species, status, neighbour, identity, twin, isViral, kmers } = assessment;
  if (status === 'present') return species;
  const { parents, ranks } = taxonomy;
  let clade = parents[species];
  if (status === 'unsupported')
    return neighbour === undefined ? ROOT : findLowestCommonAncestor(taxonomy, clade, neighbour);

  if (twin !== undefined) clade = findLowestCommonAncestor(taxonomy, clade, twin);
  if (
    !isViral &&
    clade !== ROOT &&
    identity.identity < CONSERVED_GENES.maxIdentity &&
    estimateCarriedKmers(kmers.all) < CONSERVED_GENES.maxKmers
  )
    return getTaxonPath(taxonomy, species)[0];
  if (
    ranks[clade] === 'genus' &&
    identity.identity < Math.min(MIN_GENUS_IDENTITY, assessment.minIdentity - 0.08)
  )
    clade = parents[clade];
  const bestMatchCounts = new Map<number, number>();
  let totalCount = 0;
  candidates.forEachBestMatch(species, (best, readCount, tieCount) => {
    if (best !== species && candidates.detected.has(best)) return;
    bestMatchCounts.set(best, (bestMatchCounts.get(best) ?? 0) + readCount / tieCount);
    totalCount += readCount / tieCount;
  });
  const countWithin = (taxon: number) =>
    bestMatchCounts
      .entries()
      .reduce((count, [best, reads]) => count + (isInClade(taxonomy, best, taxon) ? reads : 0), 0);
  while (clade !== ROOT && countWithin(clade) < MIN_CLADE_READ_FRACTION * totalCount) clade = parents[clade];
  return clade;
}
