/**
 * Subsets of a table for display. The full table may be too large to send to the renderer on every update.
 */
import { divideOrZero, formatCount, formatPercent } from '../contract/common/format.ts';
import { sum } from '../contract/common/numbers.ts';
import type { TablePage, TableView } from '../contract/queries/study.ts';
import {
  MAX_PLOTTED_TAXA,
  type StudySettings,
  type TableRow,
  type TaxonTable,
} from '../contract/data/study.ts';
import type { Study } from './study.ts';
import { buildTaxonTable, computeColumnSums } from './taxon-table.ts';

/**
 * Keeps, per row kind, the most abundant rows and contaminants, and pools the remainder into one row. Figures
 * of the result equal those of the full table.
 */
export function abridgeTable(table: TaxonTable): TaxonTable {
  const kinds = Map.groupBy(table.rows, ({ kind }) => kind).values();
  const rows = kinds.flatMap((kindRows) => {
    const contaminantRows = kindRows.filter(({ contaminant }) => contaminant);
    const retainedRows = new Set([
      ...kindRows.slice(0, MAX_PLOTTED_TAXA),
      ...contaminantRows.slice(0, MAX_PLOTTED_TAXA),
    ]);
    const remainingRows = kindRows.filter((row) => !retainedRows.has(row));
    if (remainingRows.length === 0) return kindRows;
    const pooled: TableRow = {
      ...remainingRows[0],
      label: '',
      lineage: '',
      counts: computeColumnSums(remainingRows, table.samples.length),
      meanFraction: sum(remainingRows.map(({ meanFraction }) => meanFraction)),
      controlReads: sum(remainingRows.map(({ controlReads }) => controlReads)),
      contaminant: false,
      pooled: remainingRows.length,
    };
    return [...retainedRows, pooled];
  });
  return { ...table, rows: [...rows] };
}

export function getTablePage(
  table: TaxonTable,
  { search, sortBy, rising, offset, limit }: TableView,
): TablePage {
  const searchText = search.trim().toLowerCase();
  const matchingRows = table.rows.filter(
    ({ label, lineage }) => !searchText || `${lineage};${label}`.toLowerCase().includes(searchText),
  );
  const column = table.samples.findIndex(({ name }) => name === sortBy);
  // Default order: unclassified and host rows first, then descending mean relative abundance.
  const getSortKey = ({ kind, meanFraction, counts }: TableRow) => {
    if (column >= 0) return rising ? -counts[column] : counts[column];
    return kind === 'unclassified' || kind === 'excluded' ? 2 : meanFraction;
  };
  matchingRows.sort((a, b) => getSortKey(b) - getSortKey(a));
  return { ...table, rows: matchingRows.slice(offset, offset + limit), found: matchingRows.length };
}

/** Returns a sentence that counts the reads of each excluded row, if there are any. */
export function describeExclusions(study: Study, settings: StudySettings): string[] {
  // Without a prevalence filter the rank does not matter, and the top rank has the fewest rows.
  const rank = settings.minPrevalence ? settings.rank : study.taxonomy.rankOrder.at(0);
  const { rows, samples } = buildTaxonTable(study, {
    ...settings,
    rank,
    groupBy: undefined,
    abundance: 'reads',
  });
  const totalReads = sum(samples.map(({ reads }) => reads));
  const parts = rows.flatMap(({ kind, label, counts }) => {
    if (kind !== 'excluded') return [];
    const reads = sum(counts);
    return `${label.replace(/ \(\w+\)$/, '')}, ${formatCount(reads)} (${formatPercent(divideOrZero(reads, totalReads))})`;
  });
  return parts.length ? [`Excluded reads: ${parts.join('; ')}.`] : [];
}
