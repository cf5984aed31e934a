import { InputError } from '../contract/common/failure.ts';
import type { TaxonCounts } from '../contract/data/result.ts';
import { getChildren, ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';

/** The standard ranks, by the one-letter code that other programs use. */
export const RANK_BY_LETTER: Record<string, string> = {
  D: 'domain',
  K: 'kingdom',
  P: 'phylum',
  C: 'class',
  O: 'order',
  F: 'family',
  G: 'genus',
  S: 'species',
};

const LETTER_BY_RANK = new Map(Object.entries(RANK_BY_LETTER).map(([letter, rank]) => [rank, letter]));
LETTER_BY_RANK.set('superkingdom', 'D');

export const getRankLetter = (rank: string) => LETTER_BY_RANK.get(rank.toLowerCase());

/**
 * Returns Kraken's rank code. A non-standard rank gets its nearest standard ancestor's letter and the
 * distance to it.
 */
export function getRankCode({ ranks, parents }: Taxonomy, taxon: number): string {
  let ancestorDistance = 0;
  for (; taxon !== ROOT && !getRankLetter(ranks[taxon]); taxon = parents[taxon]) ancestorDistance++;
  return `${taxon === ROOT ? 'R' : getRankLetter(ranks[taxon])}${ancestorDistance || ''}`;
}

/** Throws if the taxonomy has no standard rank, since `format` would then write an empty file. */
export function assertStandardRanks({ rankOrder }: Taxonomy, format: string): void {
  if (!rankOrder.length || rankOrder.some(getRankLetter)) return;
  throw new InputError(
    `The ${format} format knows only the ranks from domain to species, and these are: ${rankOrder.join(', ')}.`,
  );
}

/** Returns the taxa with reads in pre-order, children by descending count. The root is first. */
export function listTaxaInReportOrder(
  taxonomy: Taxonomy,
  clade: TaxonCounts['clade'],
  taxon = ROOT,
  order: number[] = [],
) {
  order.push(taxon);
  const children = getChildren(taxonomy, taxon).filter((child) => clade[child] > 0);
  children.sort((a, b) => clade[b] - clade[a] || taxonomy.taxids[a] - taxonomy.taxids[b]);
  for (const child of children) listTaxaInReportOrder(taxonomy, clade, child, order);
  return order;
}
