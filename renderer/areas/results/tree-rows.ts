import { compareNatural } from '../../../worker/contract/common/names.ts';
import type { TaxonCounts } from '../../../worker/contract/data/result.ts';
import { getChildren, ROOT, type Taxonomy } from '../../../worker/contract/data/taxonomy.ts';

export type Column = 'name' | 'clade' | 'direct';

export interface TreeView {
  search: string;
  sort: { column: Column; descending: boolean };
  /** Whether a taxon is expanded. The ancestors of a search match are always expanded. */
  isOpen(taxon: number): boolean;
}

interface TreeRow {
  taxon: number;
  /** Undefined if it has no children with reads. */
  open?: boolean;
}

/** Returns the visible rows in pre-order. Siblings are sorted, and taxa without reads are omitted. */
export function buildTreeRows(
  taxonomy: Taxonomy,
  counts: TaxonCounts,
  { search, sort, isOpen }: TreeView,
): TreeRow[] {
  const { names, parents } = taxonomy;
  const query = search.trim().toLowerCase();
  const isMatch = (taxon: number) => taxon !== ROOT && names[taxon].toLowerCase().includes(query);
  const hasMatchingDescendant = new Uint8Array(names.length);
  for (let taxon = names.length - 1; query && taxon > ROOT; taxon--) {
    if (hasMatchingDescendant[taxon] || (counts.clade[taxon] && isMatch(taxon)))
      hasMatchingDescendant[parents[taxon]] = 1;
  }
  const compareAscending = (a: number, b: number) =>
    sort.column === 'name'
      ? compareNatural(names[a], names[b])
      : counts[sort.column][a] - counts[sort.column][b];

  const rows: TreeRow[] = [];
  function visitChildren(parent: number, withinMatch: boolean): void {
    const children = getChildren(taxonomy, parent)
      .filter(
        (taxon) => counts.clade[taxon] && (withinMatch || hasMatchingDescendant[taxon] || isMatch(taxon)),
      )
      .sort((a, b) => (sort.descending ? compareAscending(b, a) : compareAscending(a, b)));
    for (const taxon of children) {
      const hasChildren = counts.clade[taxon] > counts.direct[taxon];
      const open = hasChildren ? Boolean(hasMatchingDescendant[taxon]) || isOpen(taxon) : undefined;
      rows.push({ taxon, open });
      if (open) visitChildren(taxon, withinMatch || isMatch(taxon));
    }
  }
  visitChildren(ROOT, !query);
  return rows;
}
