/** Tables that list taxa without their lineages. */
import type { Lineage } from '../../contract/data/taxonomy.ts';
import {
  assertColumnCount,
  parseIntegerCell,
  parseRank,
  splitRankPrefix,
  type Report,
  type Row,
} from './report.ts';

export function parseBrackenTable(header: string[], rows: Row[]): Report[] {
  for (const row of rows) assertColumnCount(row, header.length);
  const rankColumn = header.indexOf('taxonomy_lvl');
  const lineages = rows.map(({ cells }): Lineage => {
    const { rank, name } = splitRankPrefix(cells[0]);
    return [[parseRank(cells[rankColumn]) ?? rank ?? cells[rankColumn], name]];
  });
  return header.flatMap((heading, column) => {
    if (heading !== 'new_est_reads' && !heading.endsWith('_num')) return [];
    return {
      program: 'Bracken',
      sample: heading.endsWith('_num') ? heading.slice(0, -'_num'.length) : undefined,
      taxa: rows.map((row, index) => ({ lineage: lineages[index], reads: parseIntegerCell(row, column) })),
      unclassified: 0,
      notes: [
        'A Bracken table has one rank and no unclassified reads. Its Kraken-style report has the whole tree.',
      ],
    };
  });
}

/** Uses `numUniqueReads`, because `numReads` counts a read once for each taxon that it matches. */
export function parseCentrifugeTable(header: string[], rows: Row[]): Report {
  for (const row of rows) assertColumnCount(row, header.length);
  const [rankColumn, countColumn] = ['taxRank', 'numUniqueReads'].map((name) => header.indexOf(name));
  const toLineage = ({ cells }: Row): Lineage => {
    const [name, rank] = [cells[0].trim(), cells[rankColumn]];
    const isBelowSpecies = /^(leaf|strain|subspecies)$/.test(rank);
    const binomial =
      isBelowSpecies && /^(Candidatus )?[A-Z][a-z]+ (?!\w*(virus|phage)\b)[a-z]{3,}\b/.exec(name);
    if (binomial) return [['species', binomial[0]]];
    return [[isBelowSpecies ? 'species' : (parseRank(rank) ?? rank), name]];
  };
  return {
    program: 'Centrifuge',
    taxa: rows.map((row) => ({ lineage: toLineage(row), reads: parseIntegerCell(row, countColumn) })),
    unclassified: 0,
    notes: [
      'Centrifuge’s summary has no lineages and no unclassified reads, and only uniquely assigned reads ' +
        'are counted. The output of centrifuge-kreport has the whole tree.',
    ],
  };
}
