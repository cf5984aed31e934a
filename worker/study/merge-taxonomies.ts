/** Merges the taxonomies of results from different classifiers. */
import { ROOT, type Lineage, type Taxonomy } from '../contract/data/taxonomy.ts';
import type { StoredResult } from '../classifier/stored-result.ts';
import { TreeBuilder } from '../taxonomy/tree.ts';
import { matchRanks } from './match-ranks.ts';

/**
 * Two taxa are identical if all names in their lineages match; the first taxonomy supplies the rank name.
 * Taxids are kept if they are consistent across all taxonomies, and are otherwise regenerated.
 */
export function mergeTaxonomies(results: StoredResult[]) {
  const observedTaxaByTree = new Map(
    Array.from(
      Map.groupBy(results, ({ taxonomy }) => taxonomy),
      ([tree, treeResults]) => [tree, listObservedTaxa(tree, treeResults)],
    ),
  );
  const trees = [...observedTaxaByTree.keys()];
  const ncbi = trees.every((tree) => tree.ncbi) && hasConsistentParents(observedTaxaByTree);
  const [firstTree] = observedTaxaByTree;
  const rankNames = new Map(
    Array.from(observedTaxaByTree, (entry) => [entry[0], matchRanks(firstTree, entry)]),
  );
  const keepTaxids = ncbi || trees.length === 1;
  const builder = new TreeBuilder();
  const paths: { lineage: Lineage; taxids: number[] }[] = [{ lineage: [], taxids: [] }];
  /** For each provisional id, maps a child's taxid or name to the child's provisional id. */
  const children: Map<number | string, number>[] = [];
  const mappings = new Map<Taxonomy, Int32Array>();
  for (const [tree, taxa] of observedTaxaByTree) {
    const mapping = new Int32Array(tree.parents.length);
    // Ancestors are also observed and have lower indices, so `parent` is already mapped.
    for (const taxon of taxa) {
      const parent = mapping[tree.parents[taxon]];
      const key = keepTaxids ? tree.taxids[taxon] : tree.names[taxon];
      let provisionalId = children[parent]?.get(key);
      if (provisionalId === undefined) {
        const rank = rankNames.get(tree)!.get(tree.ranks[taxon])!;
        const lineage: Lineage = [...paths[parent].lineage, [rank, tree.names[taxon]]];
        const taxids = [...paths[parent].taxids, tree.taxids[taxon]];
        provisionalId = builder.add(lineage, keepTaxids ? taxids : undefined);
        paths[provisionalId] = { lineage, taxids };
        (children[parent] ??= new Map()).set(key, provisionalId);
      }
      mapping[taxon] = provisionalId;
    }
    mappings.set(tree, mapping);
  }
  const { taxonomy, taxonByInsertionIndex } = builder.finish();
  for (const [tree, taxa] of observedTaxaByTree) {
    const mapping = mappings.get(tree)!;
    for (const taxon of taxa) mapping[taxon] = taxonByInsertionIndex[mapping[taxon]];
  }
  const rankOrders = trees.map((tree) => tree.rankOrder.map((rank) => rankNames.get(tree)!.get(rank)!));
  return { taxonomy: { ...taxonomy, ncbi, rankOrder: mergeRanks(rankOrders) }, mappings };
}

/** Returns the taxa that have counts in `results`, in ascending index order. */
function listObservedTaxa({ parents }: Taxonomy, results: StoredResult[]): number[] {
  const isObserved = new Uint8Array(parents.length);
  for (const { histogram } of results) for (const taxon of histogram.taxa) isObserved[taxon] = 1;
  // A verdict may name a species that no read was assigned to.
  for (const verdict of results.flatMap(({ profile }) => profile?.species ?? []))
    for (let taxon = verdict.taxon; taxon > ROOT; taxon = parents[taxon]) isObserved[taxon] = 1;
  const taxa = [];
  for (let taxon = 0; taxon < isObserved.length; taxon++) if (isObserved[taxon]) taxa.push(taxon);
  return taxa;
}

/** NCBI moves taxa between releases; a taxid must have the same parent in every taxonomy. */
function hasConsistentParents(observedTaxaByTree: Map<Taxonomy, number[]>): boolean {
  const parentByTaxid = new Map<number, number>();
  for (const [{ taxids, parents }, taxa] of observedTaxaByTree) {
    for (const taxon of taxa) {
      const parent = taxids[parents[taxon]];
      if ((parentByTaxid.get(taxids[taxon]) ?? parent) !== parent) return false;
      parentByTaxid.set(taxids[taxon], parent);
    }
  }
  return true;
}

/**
 * Returns the union of all ranks, including those without reads. A new rank is inserted before the next lower
 * rank already merged.
 */
function mergeRanks(rankOrders: string[][]): string[] {
  const merged: string[] = [];
  for (const rankOrder of rankOrders) {
    rankOrder.forEach((rank, level) => {
      if (merged.includes(rank)) return;
      const next = rankOrder.slice(level).find((lower) => merged.includes(lower));
      merged.splice(next ? merged.indexOf(next) : merged.length, 0, rank);
    });
  }
  return merged;
}
