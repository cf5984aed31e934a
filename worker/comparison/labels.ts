import { getDefaultRank } from '../contract/data/study.ts';
import { InputError } from '../contract/common/failure.ts';
import { getAncestorsAtRank, ROOT } from '../contract/data/taxonomy.ts';
import { findRank } from '../taxonomy/tree.ts';
import type { SequenceSet } from './sequence-set.ts';

export interface Labelling {
  /** For each rank from the top down, each sequence's taxon there, or the root. */
  labels: Map<string, Int32Array>;
  rank: string | null;
}

/** Returns why no AUC exists, or undefined. An AUC requires both same-label and different-label pairs. */
export function getAucSkipReason(labels: Int32Array, rank: string): string | undefined {
  const assignedLabels = labels.filter((taxon) => taxon !== ROOT);
  const distinctCount = new Set(assignedLabels).size;
  if (distinctCount < 2) return `the sequences have a single label at the ${rank} rank`;
  return distinctCount === assignedLabels.length
    ? `no two sequences share a label at the ${rank} rank`
    : undefined;
}

export function createLabelling({ taxonomy, taxa }: SequenceSet, requestedRank?: string): Labelling {
  const labels: Labelling['labels'] = new Map();
  for (const rank of taxonomy.rankOrder) {
    const ancestors = getAncestorsAtRank(taxonomy, rank);
    labels.set(
      rank,
      Int32Array.from(taxa, (taxon) => ancestors[taxon]),
    );
  }
  const ranks = taxonomy.rankOrder;
  if (requestedRank && ranks.length === 0)
    throw new InputError(
      'These sequences have no labels, and so no ranks. Give a label table (--taxonomy), or name the ranks of the words after each id (--ranks).',
    );
  if (requestedRank) return { labels, rank: findRank(taxonomy, requestedRank) };
  const usableRanks = ranks.filter((rank) => !getAucSkipReason(labels.get(rank)!, rank));
  return {
    labels,
    rank: usableRanks.length ? getDefaultRank(usableRanks) : (ranks.at(-1) ?? null),
  };
}
