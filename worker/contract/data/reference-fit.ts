/**
 * Detects a reference that does not suit a sample, at the classifier's default threshold rather than the
 * displayed one.
 */
import { countRemovedReads } from './variants.ts';
import { Reason } from './reason.ts';
import { countClassifiedReads, sumCladeCounts, type ResultInfo, type ConfidenceHistogram } from './result.ts';
import { ROOT, type Taxonomy } from './taxonomy.ts';

/** The explanation that follows "The reference does not seem to fit <sample>". */
export const REFERENCE_MISMATCH_MESSAGES = {
  unlike:
    'Most of the reads resemble nothing in it. That is expected of a small panel of targets. Otherwise, check ' +
    'that the reference is of the same gene or kind of organism as the reads.',
  distant:
    'Most of the reads have only distant relatives in it, and are classified no deeper than phylum. A larger ' +
    'reference, or one made for this habitat, would classify more.',
  tied:
    'Most of the reads that match it fit several groups equally well, as happens with strains of one species, and so ' +
    'are unclassified. Make such genomes one group, by putting them in one directory or by labelling them with lineages.',
};
type ReferenceMismatch = keyof typeof REFERENCE_MISMATCH_MESSAGES;

const TOP_RANKS = ['domain', 'superkingdom', 'kingdom', 'phylum'];

export function detectReferenceMismatch(result: {
  info: ResultInfo;
  taxonomy: Taxonomy;
  histogram: ConfidenceHistogram;
}): ReferenceMismatch | undefined {
  const { info, taxonomy, histogram } = result;
  if (info.settings?.compareOnly) return undefined;
  const { threshold } = info.confidenceMetric;
  const unclassified = info.reads - countClassifiedReads(taxonomy, histogram, threshold);
  const getReasonCount = (reason: number) => info.unclassifiedByReason[reason] ?? 0;
  // No reference could classify these reads.
  const unusableCount =
    getReasonCount(Reason.tooShort) +
    getReasonCount(Reason.lowComplexity) +
    getReasonCount(Reason.host) +
    countRemovedReads(info);
  const majorityCount = (info.reads - unusableCount) / 2;
  const unmatchedCount = unclassified - unusableCount - getReasonCount(Reason.tie);
  if (unmatchedCount > majorityCount) return 'unlike';
  if (getReasonCount(Reason.tie) > info.reads - unclassified) return 'tied';
  if (info.confidenceMetric.measure !== 'probability' || info.classifier?.params.rank) return undefined;
  const { parents, ranks, rankOrder } = taxonomy;
  const isShallow = (taxon: number) => taxon !== ROOT && TOP_RANKS.includes(ranks[taxon]);
  const shallowCount =
    sumCladeCounts(histogram, threshold, isShallow) -
    sumCladeCounts(histogram, threshold, (taxon) => isShallow(parents[taxon]));
  const hasLowerRanks = rankOrder.some((rank) => !TOP_RANKS.includes(rank));
  return hasLowerRanks && unmatchedCount + shallowCount > majorityCount ? 'distant' : undefined;
}
