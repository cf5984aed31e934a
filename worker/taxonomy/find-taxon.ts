import { InputError } from '../contract/common/failure.ts';
import { formatLineage, type Taxonomy } from '../contract/data/taxonomy.ts';

const MAX_LISTED_TAXA = 5;

/** Lower-cases and trims each name, and prefixes each with a semicolon. */
function normalizeLineage(lineage: string): string {
  const names = lineage.split(';').map((name) => name.trim().toLowerCase());
  return `;${names.filter(Boolean).join(';')}`;
}

/** Returns exact lineage matches if any exist, else normalized lineage matches, else suffix matches. */
export function findTaxaByName(taxonomy: Taxonomy, text: string): number[] {
  const normalizedQuery = normalizeLineage(text);
  const formatTaxonLineage = (taxon: number) => formatLineage(taxonomy, taxon);
  const suffixMatches = [...taxonomy.names.keys()]
    .slice(1)
    .filter(
      (taxon) =>
        normalizedQuery.endsWith(normalizeLineage(taxonomy.names[taxon])) &&
        normalizeLineage(formatTaxonLineage(taxon)).endsWith(normalizedQuery),
    );
  const normalizedMatches = suffixMatches.filter(
    (taxon) => normalizeLineage(formatTaxonLineage(taxon)) === normalizedQuery,
  );
  const exactMatches = normalizedMatches.filter((taxon) => formatTaxonLineage(taxon) === text);
  return [exactMatches, normalizedMatches].find(({ length }) => length) ?? suffixMatches;
}

/** Resolves a name or a lineage to one taxon. Returns undefined if none matches, and throws if several do. */
export function findTaxonByName(taxonomy: Taxonomy, text: string): number | undefined {
  const matches = findTaxaByName(taxonomy, text);
  if (matches.length < 2) return matches[0];
  const lineages = matches.slice(0, MAX_LISTED_TAXA).map((taxon) => formatLineage(taxonomy, taxon));
  throw new InputError(`Several taxa are named "${text}". Specify a lineage: ${lineages.join(' or ')}`);
}
