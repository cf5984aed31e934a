/** Finds the header among a table's rows. */
import { InputError } from '../contract/common/failure.ts';
import { findMode } from './mode.ts';
import { PROBE_LINE_COUNT, readRows, type Row } from './rows.ts';
import type { SourceOptions } from './source.ts';

export interface Table {
  file: string;
  /** Column names. The first may be '', as written by R. */
  columns: string[];
  /** The rows below the header, each with one cell for each column. */
  rows: string[][];
  /** Source line number of each row. */
  lines: number[];
  /** QIIME 2's `#q2:types` row, if there is one. */
  declaredTypes?: string[];
}

export const SAMPLE_HEADING = /^#?\s*samples?([ _.-]?(id|name|code|no\.?|number))?$/i;

/** Tests whether `cells` count up from 0 or 1. */
export function hasRowNumbers(cells: string[]): boolean {
  return /^[01]$/.test(cells[0]) && cells.every((cell, row) => cell === String(Number(cells[0]) + row));
}

const ID_HEADING = /^#?(sample|id|name|group)([ _.-]?(id|name))?$/i;

const getRowWidth = ({ cells }: Row) => cells.findLastIndex(Boolean) + 1;

/**
 * Returns the names in row `headerIndex`, prepending '' if R's write.table omitted the name of the id column.
 */
export function getColumnNames(rows: Row[], headerIndex: number): string[] {
  const { cells } = rows[headerIndex];
  const followingRows = rows.slice(headerIndex + 1, headerIndex + PROBE_LINE_COUNT);
  // R writes no title row. If the second row starts with an id heading, it is the header and the first row is
  // a title.
  const isFirstLine =
    headerIndex === 0 &&
    followingRows[0]?.line === rows[0].line + 1 &&
    !ID_HEADING.test(followingRows[0].cells[0]);
  const hasUnnamedIdColumn =
    isFirstLine &&
    followingRows.every((row) => row.cells.length === cells.length + 1) &&
    followingRows.some((row) => getRowWidth(row) > cells.length);
  return hasUnnamedIdColumn ? ['', ...cells] : cells.slice(0, getRowWidth(rows[headerIndex]));
}

/** Reads a table with a header, such as sample metadata. Titles and comments above the header are skipped. */
export async function readTable(file: string, options: SourceOptions = {}): Promise<Table> {
  return parseTable(file, await readRows(file, options));
}

export function parseTable(file: string, allRows: Row[]): Table {
  const modalWidth = findMode(
    allRows
      .slice(0, PROBE_LINE_COUNT)
      .map(getRowWidth)
      .sort((a, b) => b - a),
  )!;
  const headerIndex = allRows.findIndex(
    (row, rowIndex) =>
      getRowWidth(row) >= modalWidth ||
      (getRowWidth(row) > 1 &&
        (ID_HEADING.test(row.cells[0]) || getColumnNames(allRows, rowIndex).length >= modalWidth)),
  );
  const columns = getColumnNames(allRows, headerIndex);
  // QIIME 2 puts column types and comments below the header, in rows that start with #.
  const rows = allRows
    .slice(headerIndex + 1)
    .filter(
      (row) =>
        !/^#(q2:|\s|$)/.test(row.cells[0]) && !(row.cells[0].startsWith('#') && getRowWidth(row) === 1),
    );
  const overlongRow = rows.find((row) => getRowWidth(row) > columns.length);
  if (overlongRow) {
    throw new InputError(
      `this row has ${getRowWidth(overlongRow)} cells, but the header on line ${allRows[headerIndex].line} names ${columns.length} columns. Name every column, and put quotes around a cell that contains the separator.`,
      { file, line: overlongRow.line },
    );
  }
  return {
    file,
    columns,
    rows: rows.map(({ cells }) => columns.map((_, column) => cells[column] ?? '')),
    lines: rows.map((row) => row.line),
    declaredTypes: allRows.find(({ cells }) => cells[0] === '#q2:types')?.cells,
  };
}
