import type { Taxonomy } from '../contract/data/taxonomy.ts';

/** A taxonomy with the taxa that have reads. */
type ObservedTree = [taxonomy: Taxonomy, taxa: number[]];

/** A study of imported reports compares every sample's tree with the same reference. */
const nameIndexCache = new WeakMap<ObservedTree, Map<string, number[]>>();

/**
 * Returns the name that each rank of `tree` has in `reference`: the rank at which `reference` has most of the
 * same taxon names. A rank keeps its own name where that agrees with any taxon, or where no other is free.
 */
export function matchRanks(observedReference: ObservedTree, [tree, taxa]: ObservedTree): Map<string, string> {
  const [reference, referenceTaxa] = observedReference;
  if (tree === reference) return new Map(tree.rankOrder.map((rank) => [rank, rank]));
  const referenceTaxaByName = nameIndexCache.getOrInsertComputed(observedReference, () =>
    Map.groupBy(referenceTaxa, (taxon) => reference.names[taxon]),
  );
  const votes = new Map(tree.rankOrder.map((rank) => [rank, new Map<string, number>()]));
  for (const taxon of taxa) {
    const rankVotes = votes.get(tree.ranks[taxon])!;
    if (rankVotes.has(tree.ranks[taxon])) continue;
    const ranks = new Set(referenceTaxaByName.get(tree.names[taxon])?.map((match) => reference.ranks[match]));
    for (const rank of ranks) rankVotes.set(rank, (rankVotes.get(rank) ?? 0) + 1 / ranks.size);
  }
  const matches = new Map(
    tree.rankOrder.flatMap((rank) => (votes.get(rank)!.has(rank) ? [[rank, rank]] : [])),
  );
  const candidates = [...votes].flatMap(([rank, rankVotes]) =>
    Array.from(rankVotes, ([match, count]) => ({ rank, match, count })),
  );
  for (const { rank, match } of candidates.sort((a, b) => b.count - a.count)) {
    if (!matches.has(rank) && !matches.values().some((used) => used === match)) matches.set(rank, match);
  }
  const usedNames = new Set(matches.values());
  for (const rank of tree.rankOrder) {
    if (!matches.has(rank)) matches.set(rank, usedNames.has(rank) ? `${rank} (other reference)` : rank);
  }
  return matches;
}
