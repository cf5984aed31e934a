/** Finds the columns of a Kraken-style report, whose programs and versions put different ones in the middle. */
import { basename } from 'node:path';
import { InputError } from '../../contract/common/failure.ts';
import { isNumeric, type Report, type Row } from './report.ts';

export interface TreeLayout {
  program: Report['program'];
  rankColumn: number;
  taxidColumn: number;
  /** Each sample's clade count is in `cladeColumn`, and its direct count in the next column. */
  samples: { name?: string; cladeColumn: number }[];
}

/** The columns before this index are the percentage, and the clade and direct counts of all samples. */
const FIRST_EXTRA_COLUMN = 3;

/** Returns the columns of combine_kreports.py's samples, whose counts add up to the totals in every row. */
function findSampleColumns(rows: Row[], rankColumn: number): number[] {
  const length = (rankColumn - FIRST_EXTRA_COLUMN) / 2;
  if (!Number.isInteger(length) || length < 2) return [];
  const columns = Array.from({ length }, (_, index) => FIRST_EXTRA_COLUMN + 2 * index);
  const isTotal = ({ cells }: Row) =>
    columns.reduce((total, column) => total + Number(cells[column]), 0) === Number(cells[1]);
  return rows.every(isTotal) ? columns : [];
}

/** combine_kreports.py lists each sample as `#name<TAB>file`. Its default names, S1 and so on, say nothing. */
function findSampleNames(comments: Row[]): string[] {
  return comments.flatMap(({ cells }) => {
    if (cells.length !== 2) return [];
    const name = cells[0].slice(1);
    return /^S\d+$/.test(name) ? basename(cells[1]) : name;
  });
}

export function findTreeLayout(rows: Row[], header: string[] | undefined, comments: Row[]): TreeLayout {
  const nameColumn = rows[0].cells.length - 1;
  const rankColumn = rows[0].cells.findLastIndex(
    (_, column) => column < nameColumn && rows.every(({ cells }) => !isNumeric(cells[column])),
  );
  if (rankColumn < FIRST_EXTRA_COLUMN)
    throw new InputError('this report has no rank column.', rows[0].location);
  const headedTaxidColumn = header?.findIndex((heading) => /^tax(on|onomy)?[_ ]?id$/i.test(heading)) ?? -1;
  const adjacentColumn = rankColumn + 1 < nameColumn ? rankColumn + 1 : rankColumn - 1;
  const hasRankNames = rows.some(({ cells }) => /[a-z]/.test(cells[rankColumn]));
  const names = findSampleNames(comments);
  const samples = findSampleColumns(rows, rankColumn).map((cladeColumn, index) => ({
    name: names.at(index) ?? header?.[cladeColumn].replace(/_all$/, '') ?? `S${index + 1}`,
    cladeColumn,
  }));
  return {
    program: header?.includes('taxReads') ? 'KrakenUniq' : hasRankNames ? 'Metabuli' : 'Kraken',
    rankColumn,
    taxidColumn: headedTaxidColumn < 0 ? adjacentColumn : headedTaxidColumn,
    samples: samples.length ? samples : [{ cladeColumn: 1 }],
  };
}
