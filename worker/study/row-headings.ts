import type { TableRow } from '../contract/data/study.ts';
import { formatLineage, getTaxonPath, ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';
import { formatVariantLabel, VARIANT_RANK } from '../contract/data/variants.ts';

export type RowHeadings = Pick<TableRow, 'kind' | 'label' | 'rank' | 'lineage'>;

function describeTaxon(taxonomy: Taxonomy, taxon: number, rank: string): RowHeadings {
  if (taxon === ROOT) return { kind: 'unclassified', label: 'Unclassified', rank: '', lineage: '' };
  if (rank === VARIANT_RANK && taxonomy.ranks[taxon] === rank) {
    const parent = taxonomy.parents[taxon];
    const label = formatVariantLabel(
      taxonomy.names[taxon],
      parent === ROOT ? 'Unclassified' : taxonomy.names[parent],
    );
    return { kind: 'taxon', label, rank, lineage: formatLineage(taxonomy, taxon) };
  }
  const resolved = taxonomy.ranks[taxon] === rank;
  return {
    kind: resolved ? 'taxon' : 'unresolved',
    label: resolved ? taxonomy.names[taxon] : `${taxonomy.names[taxon]} (no ${rank})`,
    rank: taxonomy.ranks[taxon],
    lineage: formatLineage(taxonomy, taxon),
  };
}

/**
 * For each homonym, returns the nearest ancestor name that no other homonym has, or else its parent's
 * lineage.
 */
function getDistinguishingAncestors(taxonomy: Taxonomy, homonyms: number[]): string[] {
  const ancestorNames = homonyms.map((taxon) =>
    getTaxonPath(taxonomy, taxonomy.parents[taxon]).map((ancestor) => taxonomy.names[ancestor]),
  );
  const occurrencesByName = Map.groupBy(
    ancestorNames.flatMap((names) => [...new Set(names)]),
    (name) => name,
  );
  return ancestorNames.map(
    (names) => names.findLast((name) => occurrencesByName.get(name)!.length === 1) ?? names.join(';'),
  );
}

/**
 * Returns row headings for `taxa`. Labels of homonyms, such as "uncultured", include their rank or a
 * distinguishing ancestor.
 */
export function describeTaxa(taxonomy: Taxonomy, taxa: number[], rank: string): RowHeadings[] {
  const rows = taxa.map((taxon) => describeTaxon(taxonomy, taxon, rank));
  for (const homonyms of Map.groupBy(rows, ({ label }) => label).values()) {
    if (homonyms.every((row) => row.rank === homonyms[0].rank)) continue;
    for (const row of homonyms) row.label = `${row.rank} ${row.label}`.trim();
  }
  for (const homonyms of Map.groupBy(rows.keys(), (index) => rows[index].label).values()) {
    if (homonyms.length === 1) continue;
    getDistinguishingAncestors(
      taxonomy,
      homonyms.map((index) => taxa[index]),
    ).forEach((ancestorName, i) => {
      if (ancestorName) rows[homonyms[i]].label += ` in ${ancestorName}`;
    });
  }
  return rows;
}
