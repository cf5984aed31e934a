/** MetaPhlAn profiles, single or merged, and Kraken's MPA-style reports: one row per clade, with its lineage. */
import { InputError } from '../../contract/common/failure.ts';
import type { Lineage } from '../../contract/data/taxonomy.ts';
import { isNumeric, NCBI_DOMAIN_TAXIDS, splitRankPrefix, type Report, type Row } from './report.ts';

/** Results hold whole counts, so percentages become parts per million. */
const COUNTS_PER_PERCENT = 10_000;

export const isProfileRow = ({ cells }: Row) => /^[a-z]__/.test(cells[0]);
const isUnclassifiedRow = ({ cells }: Row) => /^(unclassified|unknown)$/i.test(cells[0]);

function parseLineage(clade: string): Lineage {
  const lineage: Lineage = [];
  for (const { rank, name } of clade.split(/[|;]/).map(splitRankPrefix)) {
    if (!rank) continue;
    // MetaPhlAn writes the domain as `k__`, and a species' spaces as underscores.
    if (!lineage.length && NCBI_DOMAIN_TAXIDS.has(name)) lineage.push(['domain', name]);
    else lineage.push([rank, rank === 'species' ? restoreSpaces(name, lineage.at(-1)?.[1]) : name]);
  }
  return lineage;
}

/** An underscore in the genus, as in GTDB's `Bacillus_A`, is part of its name. */
function restoreSpaces(species: string, genus = ''): string {
  if (species.includes(' ')) return species;
  const prefix = species.startsWith(`${genus}_`) ? genus : '';
  return prefix + species.slice(prefix.length).replaceAll('_', ' ');
}

function findValueColumns(header: string[] | undefined, columnCount: number): number[] {
  if (header?.includes('relative_abundance')) return [header.indexOf('relative_abundance')];
  const columns = Array.from({ length: (header?.length ?? columnCount) - 1 }, (_, index) => index + 1);
  return columns.filter((column) => !/^(ncbi_tax_id|clade_taxid)$/i.test(header?.[column] ?? ''));
}

function parseValueCell({ cells, location }: Row, column: number): number {
  const text = cells.at(column) ?? '';
  if (isNumeric(text) && Number(text) >= 0) return Number(text);
  throw new InputError(`"${text.slice(0, 40)}" in column ${column + 1} is not an abundance.`, location);
}

/** Returns the index of each clade's nearest listed ancestor. A filtered table may list none. */
function findParents(rows: Row[]): (number | undefined)[] {
  const paths = rows.map(({ cells }) => cells[0].split(/[|;]/));
  const indexByPath = new Map(paths.map((path, index) => [path.join('|'), index]));
  return paths.map((path, index) => {
    if (indexByPath.get(path.join('|')) !== index)
      throw new InputError(`the clade "${path.at(-1)}" is listed twice.`, rows[index].location);
    for (let length = path.length - 1; length > 0; length--) {
      const parent = indexByPath.get(path.slice(0, length).join('|'));
      if (parent !== undefined) return parent;
    }
    return undefined;
  });
}

export function parseProfile(rows: Row[]): Report[] {
  const bodyStart = rows.findIndex((row) => isProfileRow(row) || isUnclassifiedRow(row));
  const [preamble, body] = [rows.slice(0, bodyStart), rows.slice(bodyStart)];
  const cladeRows = body.filter(isProfileRow);
  const headerRows = preamble.filter(({ cells }) => cells.length > 1);
  // MetaPhlAn 2's merged table has the sample names first, and a `#SampleID` row after them.
  const header = (headerRows.find(({ cells }) => !cells[0].startsWith('#')) ?? headerRows.at(-1))?.cells;
  const columns = findValueColumns(header, cladeRows[0].cells.length);
  const valuesByColumn = columns.map((column) => cladeRows.map((row) => parseValueCell(row, column)));
  const parents = findParents(cladeRows);
  const lineages = cladeRows.map(({ cells }) => parseLineage(cells[0]));
  const isMetaphlan = preamble.some(({ cells }) =>
    /^#mpa_v|metaphlan|relative_abundance/i.test(cells.join()),
  );
  const isPercent =
    valuesByColumn.every((values) => values.every((value) => value <= 100.01)) &&
    (isMetaphlan || valuesByColumn.some((values) => !values.every(Number.isInteger)));
  const toCount = (value: number) => Math.round(isPercent ? value * COUNTS_PER_PERCENT : value);
  const unclassifiedRow = body.find(isUnclassifiedRow);

  return columns.map((column, sampleIndex) => {
    const cladeCounts = valuesByColumn[sampleIndex].map(toCount);
    const directCounts = [...cladeCounts];
    parents.forEach((parent, index) => parent !== undefined && (directCounts[parent] -= cladeCounts[index]));
    // Each row is rounded, so a parent may differ from its children's sum by one part for each of them.
    const childCounts = cladeCounts.map(() => 0);
    for (const parent of parents) if (parent !== undefined) childCounts[parent]++;
    const getMinDirectCount = (index: number) => (isPercent ? childCounts[index] + 1 : 1);
    return {
      program: isPercent || isMetaphlan ? 'MetaPhlAn' : 'Kraken',
      sample: columns.length > 1 ? (header?.[column] ?? `Sample ${sampleIndex + 1}`) : undefined,
      taxa: directCounts.flatMap((reads, index) =>
        reads >= getMinDirectCount(index) ? { lineage: lineages[index], reads } : [],
      ),
      unclassified: unclassifiedRow ? toCount(parseValueCell(unclassifiedRow, column)) : 0,
      notes: isPercent
        ? [
            'The profile gives relative abundances. Its counts here are parts per million, not reads, so ' +
              'rarefaction and read depth do not apply.',
          ]
        : [],
    };
  });
}
