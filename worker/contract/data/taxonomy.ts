/** `[rank, name]` from the top down, without the root. */
export type Lineage = [rank: string, name: string][];

/**
 * A tree as plain arrays indexed by taxon, so it crosses threads and processes as it is.
 * Taxa are numbered depth-first from the root, 0: a parent comes before its children, and the clade of
 * taxon t is the range [t, ends[t]). A taxon is its whole path, so names may repeat.
 */
export interface Taxonomy {
  /** -1 for the root. */
  parents: Int32Array;
  ends: Int32Array;
  /** 0 for the root. */
  depths: Uint8Array;
  /** NCBI's numbers where the reference had them; otherwise 1 for the root and taxon + 1 below it. */
  taxids: Int32Array;
  ncbi: boolean;
  names: string[];
  ranks: string[];
  /** Every rank in the tree, from the top down. */
  rankOrder: string[];
  /** The greatest depth. */
  height: number;
}

export const ROOT = 0;

/** The taxa from the top rank down to `taxon`; the one at depth d has index d - 1. */
export function getTaxonPath({ parents }: Taxonomy, taxon: number): number[] {
  const path = [];
  for (; taxon > ROOT; taxon = parents[taxon]) path.push(taxon);
  return path.reverse();
}

export function getLineage(taxonomy: Taxonomy, taxon: number): Lineage {
  return getTaxonPath(taxonomy, taxon).map((ancestor) => [
    taxonomy.ranks[ancestor],
    taxonomy.names[ancestor],
  ]);
}

/** Names joined by `;`. Empty for the root. */
export function formatLineage(taxonomy: Taxonomy, taxon: number): string {
  return getTaxonPath(taxonomy, taxon)
    .map((ancestor) => taxonomy.names[ancestor])
    .join(';');
}

export function getChildren({ ends }: Taxonomy, taxon: number): number[] {
  const children = [];
  for (let child = taxon + 1; child < ends[taxon]; child = ends[child]) children.push(child);
  return children;
}

export function isInClade({ ends }: Taxonomy, taxon: number, clade: number): boolean {
  return taxon >= clade && taxon < ends[clade];
}

export function findLowestCommonAncestor({ parents }: Taxonomy, a: number, b: number): number {
  while (a !== b) {
    if (a > b) a = parents[a];
    else b = parents[b];
  }
  return a;
}

/** For every taxon, itself or its ancestor at `rank`; the root where its lineage lacks that rank. */
export function getAncestorsAtRank({ parents, ranks }: Taxonomy, rank: string): Int32Array {
  const ancestors = new Int32Array(parents.length);
  for (let taxon = 1; taxon < parents.length; taxon++) {
    ancestors[taxon] = ranks[taxon] === rank ? taxon : ancestors[parents[taxon]];
  }
  return ancestors;
}

export function countTaxaPerRank({ ranks, rankOrder }: Taxonomy): { rank: string; taxa: number }[] {
  const counts = new Map(rankOrder.map((rank) => [rank, 0]));
  for (const rank of ranks.slice(1)) counts.set(rank, counts.get(rank)! + 1);
  return Array.from(counts, ([rank, taxa]) => ({ rank, taxa }));
}

/** Maps every taxon to the end of its lineage when ranks below `rank` are hidden. */
export function truncateAtRank({ parents, ranks, rankOrder }: Taxonomy, rank?: string): Int32Array {
  const truncated = Int32Array.from(parents.keys());
  if (rank === undefined) return truncated;
  const lowerRanks = new Set(rankOrder.slice(rankOrder.indexOf(rank) + 1));
  // NCBI's "clade" and "no rank" occur at any height: one that leads to the rank is above it.
  const leadsToRank = new Uint8Array(parents.length);
  for (let taxon = parents.length - 1; taxon > ROOT; taxon--) {
    if (leadsToRank[taxon] || ranks[taxon] === rank) leadsToRank[parents[taxon]] = 1;
  }
  for (let taxon = 1; taxon < parents.length; taxon++) {
    const parent = parents[taxon];
    const isBelowRank = ranks[parent] === rank || (lowerRanks.has(ranks[taxon]) && !leadsToRank[taxon]);
    if (isBelowRank || truncated[parent] !== parent) truncated[taxon] = truncated[parent];
  }
  return truncated;
}
