/** Calibration features of a prediction at each rank, computed from the read's nearest references. */
import { computeLogRatio, defineFeatures } from '../calibration/calibration.ts';
import { MAX_INFORMATIVE_SIZE } from '../calibration/clade-sizes.ts';
import { isInClade, ROOT, type Taxonomy } from '../../contract/data/taxonomy.ts';
import type { Neighbour, Neighbourhood, NeighbourSearch } from './search.ts';

/** Stored calibrations depend on the order and on each formula. */
export const { Feature, FEATURE_COUNT } = defineFeatures([
  'distance',
  'sqrtDistance',
  'sqrtSecondDistance',
  'sqrtLastDistance',
  'logLength',
  'logLengthByDistance',
  'sqrtUnmatched',
  'sqrtUnexplained',
  'sqrtVariable',
  'sharpVote',
  'broadVote',
  'logLeadingMembers',
  'margin',
  'lossRatio',
  'lossMargin',
  'unexplainedRatio',
  'memberOnlyMatches',
  'competitorOnlyMatches',
  'logSize',
  'inverseSize',
  'marginPerSize',
  'sharpVotePerSize',
  'logLengthPerSize',
  'distancePerSize',
  'unmatchedPerSize',
  'unexplainedPerSize',
  'unmatchedByMargin',
  'hasNoCompetitor',
  'hasNoMember',
  'isRunnerUpSibling',
  'learnerMargin',
  'isExact',
  'isExactPerSize',
  'logDifferences',
  'logUnmatched',
  'logSharedDifferences',
  'logDifferenceMargin',
  'competitorSupport',
]);

/**
 * Number of nearest other taxa whose profiles are scored, and of nearest other sequences compared with the
 * prediction.
 */
const COMPETITOR_TAXON_COUNT = 3;
const COMPETITOR_SEQUENCE_COUNT = 5;

const computeLogOdds = (fraction: number) => Math.log((fraction + 0.01) / (1.01 - fraction));

/**
 * Returns votes that sum to 1 and decay by a factor of e per `decayLength` differences beyond the nearest
 * neighbour.
 */
function computeVotes({ neighbours, columnCount }: Neighbourhood, decayLength: number): number[] {
  const [{ distance: nearest }] = neighbours;
  const votes = neighbours.map(({ distance }) =>
    Math.exp(((nearest - distance) * columnCount) / decayLength),
  );
  const total = votes.reduce((sum, vote) => sum + vote);
  return votes.map((vote) => vote / total);
}

export class NeighbourFeatureExtractor {
  private readonly search: NeighbourSearch;
  private readonly taxonomy: Taxonomy;
  private readonly neighbourhood: Neighbourhood;
  /** The decay length of both votes grows with the distance of the nearest neighbour. */
  private readonly sharpVotes: number[];
  private readonly broadVotes: number[];

  /** `neighbourhood` must be non-empty and be the most recent result of `search`. */
  constructor(search: NeighbourSearch, taxonomy: Taxonomy, neighbourhood: Neighbourhood) {
    this.search = search;
    this.taxonomy = taxonomy;
    this.neighbourhood = neighbourhood;
    const { columnCount, neighbours } = neighbourhood;
    const minDifferences = neighbours[0].distance * columnCount;
    this.sharpVotes = computeVotes(neighbourhood, 0.5 + 0.08 * minDifferences + 0.0005 * columnCount);
    this.broadVotes = computeVotes(neighbourhood, 1 + 0.25 * minDifferences + 0.003 * columnCount);
  }

  /**
   * Returns the label with the most votes. A sequence with a partial lineage votes for all descendants of its
   * label.
   */
  voteForTaxon(): number {
    const { neighbours } = this.neighbourhood;
    let bestTaxon = ROOT;
    let maxVotes = 0;
    for (let i = 0; i < neighbours.length && this.sharpVotes[i] > 0.1 * this.sharpVotes[0]; i++) {
      const { taxon } = neighbours[i];
      let votes = 0;
      for (let j = 0; j < neighbours.length; j++)
        if (isInClade(this.taxonomy, taxon, neighbours[j].taxon)) votes += this.sharpVotes[j];
      if (votes > maxVotes) [bestTaxon, maxVotes] = [taxon, votes];
    }
    return bestTaxon;
  }

  /**
   * Writes the features of `prediction` and its ancestors; those at depth d start at (d - 1) * FEATURE_COUNT.
   */
  writeLineageFeatures(
    prediction: number,
    getCladeSize: (taxon: number) => number,
    output: Float32Array,
  ): void {
    const { parents, depths } = this.taxonomy;
    const labels = this.neighbourhood.neighbours.map(({ taxon }) => taxon);
    for (let taxon = prediction; taxon !== ROOT; taxon = parents[taxon]) {
      for (let i = 0; i < labels.length; i++)
        while (depths[labels[i]] > depths[taxon]) labels[i] = parents[labels[i]];
      this.writeTaxonFeatures(
        taxon,
        labels,
        getCladeSize(taxon),
        output,
        (depths[taxon] - 1) * FEATURE_COUNT,
      );
    }
  }

  /** `labels`: each neighbour's taxon at the depth of `taxon`. */
  private writeTaxonFeatures(
    taxon: number,
    labels: number[],
    size: number,
    output: Float32Array,
    offset: number,
  ): void {
    const { search } = this;
    const { neighbours, columnCount, unmatchedColumnCount } = this.neighbourhood;
    const {
      memberMask,
      closest,
      competitorMasks,
      competitorTaxa,
      nearCompetitorMask,
      leadingMemberCount,
      sharpVote,
      broadVote,
    } = this.partitionNeighbours(taxon, labels);
    // A reference that is not a candidate is at least as distant as the last candidate, which substitutes for
    // it.
    const last = neighbours[neighbours.length - 1];
    const [nearest = last, second = last] = closest;
    const memberProfile = search.scoreProfile(memberMask || last.bit);
    const competitorProfiles = (competitorMasks.length ? competitorMasks : [last.bit]).map((mask) =>
      search.scoreProfile(mask),
    );
    const competitorLoss = Math.min(
      ...competitorProfiles.map(({ negativeLogLikelihood }) => negativeLogLikelihood),
    );
    const competitorUnexplained = Math.min(...competitorProfiles.map(({ unexplained }) => unexplained));
    const runnerUp = neighbours[labels.indexOf(competitorTaxa[0])] ?? last;
    const margin = computeLogRatio(runnerUp.distance * columnCount, nearest.distance * columnCount);
    const memberOnlyCount = search.countExclusiveMatches(memberMask, nearCompetitorMask || last.bit);
    const competitorOnlyCount = search.countExclusiveMatches(nearCompetitorMask, memberMask);
    const differences = nearest.distance * columnCount;
    const differenceMargin = competitorMasks.length
      ? runnerUp.distance * columnCount - differences
      : columnCount;
    // Differences are imputed where a reference is truncated, so they need not be whole.
    const isExact = Number(differences < 0.5 && differenceMargin >= 0.5);
    const { parents } = this.taxonomy;

    output[offset + Feature.distance] = nearest.distance;
    output[offset + Feature.sqrtDistance] = Math.sqrt(nearest.distance);
    output[offset + Feature.sqrtSecondDistance] = Math.sqrt(second.distance);
    output[offset + Feature.sqrtLastDistance] = Math.sqrt(last.distance);
    output[offset + Feature.logLength] = Math.log(columnCount);
    output[offset + Feature.logLengthByDistance] = Math.log(columnCount) * Math.sqrt(nearest.distance);
    output[offset + Feature.sqrtUnmatched] = Math.sqrt(unmatchedColumnCount / columnCount);
    output[offset + Feature.sqrtUnexplained] = Math.sqrt(memberProfile.weightedUnexplained / columnCount);
    output[offset + Feature.sqrtVariable] = Math.sqrt(memberProfile.variable / columnCount);
    output[offset + Feature.sharpVote] = computeLogOdds(sharpVote);
    output[offset + Feature.broadVote] = computeLogOdds(broadVote);
    // Calibration holds out one member, so the count is capped at `size` - 1 for all reads.
    output[offset + Feature.logLeadingMembers] = Math.log1p(
      Math.min(leadingMemberCount, Math.max(1, size - 1)),
    );
    output[offset + Feature.margin] = margin;
    output[offset + Feature.lossRatio] = computeLogRatio(competitorLoss, memberProfile.negativeLogLikelihood);
    output[offset + Feature.lossMargin] = Math.asinh(
      (competitorLoss - memberProfile.negativeLogLikelihood) / 2,
    );
    output[offset + Feature.unexplainedRatio] = computeLogRatio(
      competitorUnexplained,
      memberProfile.unexplained,
    );
    output[offset + Feature.memberOnlyMatches] = Math.log1p(memberOnlyCount);
    output[offset + Feature.competitorOnlyMatches] = Math.log1p(competitorOnlyCount);
    // A taxon with one sequence is often the nearest to reads of a taxon that is absent from the reference.
    output[offset + Feature.logSize] = Math.log(Math.min(size, MAX_INFORMATIVE_SIZE));
    output[offset + Feature.inverseSize] = 1 / size;
    output[offset + Feature.marginPerSize] = margin / size;
    output[offset + Feature.sharpVotePerSize] = computeLogOdds(sharpVote) / size;
    output[offset + Feature.logLengthPerSize] = Math.log(columnCount) / size;
    output[offset + Feature.distancePerSize] = Math.sqrt(nearest.distance) / size;
    output[offset + Feature.unmatchedPerSize] = Math.sqrt(unmatchedColumnCount / columnCount) / size;
    output[offset + Feature.unexplainedPerSize] =
      Math.sqrt(memberProfile.weightedUnexplained / columnCount) / size;
    output[offset + Feature.unmatchedByMargin] = Math.sqrt(unmatchedColumnCount / columnCount) * margin;
    output[offset + Feature.hasNoCompetitor] = Number(competitorMasks.length === 0);
    output[offset + Feature.hasNoMember] = Number(memberMask === 0);
    output[offset + Feature.isRunnerUpSibling] = Number(
      parents[competitorTaxa[0] ?? taxon] === parents[taxon],
    );
    output[offset + Feature.isExact] = isExact;
    output[offset + Feature.isExactPerSize] = isExact / size;
    output[offset + Feature.logDifferences] = Math.log1p(differences);
    // Sequencing errors rarely match any reference, whereas a relative's differences often do. Together these
    // two separate a noisy read of the taxon from an accurate read of another.
    output[offset + Feature.logUnmatched] = Math.log1p(unmatchedColumnCount);
    output[offset + Feature.logSharedDifferences] = Math.log1p(
      Math.max(0, differences - unmatchedColumnCount),
    );
    output[offset + Feature.logDifferenceMargin] = Math.log1p(Math.max(0, differenceMargin));
    output[offset + Feature.competitorSupport] =
      (competitorOnlyCount + 0.5) / (competitorOnlyCount + memberOnlyCount + 1);
  }

  /** Partitions the neighbours into members of `taxon` and competitors. Sets of neighbours are bit masks. */
  private partitionNeighbours(taxon: number, labels: number[]) {
    const { neighbours } = this.neighbourhood;
    const closest: Neighbour[] = [];
    const competitorMasks: number[] = [];
    const competitorTaxa: number[] = [];
    let [memberMask, nearCompetitorMask, competitorCount, leadingMemberCount, sharpVote, broadVote] = [
      0, 0, 0, 0, 0, 0,
    ];
    for (let i = 0; i < neighbours.length; i++) {
      const { bit } = neighbours[i];
      if (labels[i] === taxon) {
        memberMask |= bit;
        sharpVote += this.sharpVotes[i];
        broadVote += this.broadVotes[i];
        if (closest.length < 2) closest.push(neighbours[i]);
        if (competitorCount === 0) leadingMemberCount++;
        continue;
      }
      if (competitorCount++ < COMPETITOR_SEQUENCE_COUNT) nearCompetitorMask |= bit;
      const competitorIndex = competitorTaxa.indexOf(labels[i]);
      if (competitorIndex >= 0) competitorMasks[competitorIndex] |= bit;
      else if (competitorMasks.length < COMPETITOR_TAXON_COUNT) {
        competitorMasks.push(bit);
        competitorTaxa.push(labels[i]);
      }
    }
    return {
      memberMask,
      closest,
      competitorMasks,
      competitorTaxa,
      nearCompetitorMask,
      leadingMemberCount,
      sharpVote,
      broadVote,
    };
  }
}
