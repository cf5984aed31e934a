/** Tables that label sequences by their ids. */
import { basename } from 'node:path';
import { readRows, type Row } from '../io/rows.ts';
import type { SourceOptions } from '../io/source.ts';
import { getColumnNames } from '../io/table.ts';
import { createInvalidLabel, type Label } from './label.ts';
import { isLabelColumn, detectLayout, type TableSettings } from './table-layouts.ts';

export interface LabelRow extends Row {
  file: string;
  /** The header's names, in lower case. */
  names: string[];
  label: Label;
}

export interface LabelTable {
  file: string;
  /** Column names in their original case. Empty if the table has no header. */
  columns: string[];
  /** The row of each requested id. If an id's rows conflict, its label carries an error message. */
  rows: Map<string, LabelRow>;
}

const ID_COLUMN = /^#?\s*((feature|seq(uence)?|otu|asv|read)[ _.-]?id|id|ident|(assembly[ _])?accession)$/;
const PROBE_ROW_COUNT = 50;

const toLowerCase = (name: string) => name.toLowerCase();

/** Returns the index of the row with the most known column names, or -1. */
function findHeader(rows: Row[], requestedColumns: string[]): number {
  const isKnownColumn = (name: string) =>
    isLabelColumn(name) || ID_COLUMN.test(name) || requestedColumns.includes(name);
  const scores = rows
    .slice(0, PROBE_ROW_COUNT)
    .map(({ cells }) => new Set(cells.map(toLowerCase).filter(isKnownColumn)).size);
  const bestScore = Math.max(...scores);
  const headerIndex = scores.indexOf(bestScore);
  const countFilledCells = (row: Row) => row.cells.filter(Boolean).length;
  // A single known name below other full rows is a cell value, as in a column of ranks.
  const isFirstFullRow = rows
    .slice(0, headerIndex)
    .every((row) => countFilledCells(row) < Math.max(2, countFilledCells(rows[headerIndex])));
  return bestScore > 1 || (bestScore === 1 && isFirstFullRow) ? headerIndex : -1;
}

const parseId = (cell = '') => (cell.startsWith('>') ? cell.slice(1) : cell);

/**
 * Returns the first column that contains a requested id, trying id-named columns first. Row numbers may
 * precede it.
 */
function findIdColumn(names: string[], rows: Row[], requestedIds: Set<string>): number {
  const idNamedColumns = [...names.keys()].filter((column) => ID_COLUMN.test(names[column]));
  const otherColumns = [...names.keys()].filter((column) => !isLabelColumn(names[column]));
  const containsIds = (column: number) => rows.some(({ cells }) => requestedIds.has(parseId(cells[column])));
  return [...idNamedColumns, ...otherColumns.slice(0, PROBE_ROW_COUNT)].find(containsIds) ?? 0;
}

function getLabelKey({ levels, taxid }: Label): string {
  return [taxid, ...levels.map(([, name]) => name).filter(Boolean)].join(';');
}

/** Returns the first of two rows for one id, with an invalid label if the rows conflict. */
export function reconcileRows(first: LabelRow, second: LabelRow): LabelRow {
  if (first.label.errorMessage || getLabelKey(first.label) === getLabelKey(second.label)) return first;
  const [firstLocation, secondLocation] = [first, second].map(
    ({ file, line }) => `line ${line} of ${basename(file)}`,
  );
  const errorMessage = `it is given two different lineages, which conflict: on ${firstLocation} and on ${secondLocation}`;
  return { ...first, label: createInvalidLabel(errorMessage) };
}

export async function readLabelTable(
  file: string,
  requestedIds: Set<string>,
  settings: TableSettings,
  options: SourceOptions,
): Promise<LabelTable> {
  const allRows = await readRows(file, options);
  const headerIndex = findHeader(
    allRows,
    [settings.ranks ?? [], settings.labelBy ?? []].flat().map(toLowerCase),
  );
  const columns = headerIndex < 0 ? [] : getColumnNames(allRows, headerIndex);
  const body = allRows.slice(headerIndex + 1);
  // The id column may be unnamed, even if it is the last.
  const idColumn = findIdColumn(
    [...columns.map(toLowerCase), ...(headerIndex < 0 ? [] : [''])],
    body,
    requestedIds,
  );
  if (idColumn)
    for (const cells of [columns, ...body.map((row) => row.cells)])
      cells.unshift(cells.splice(idColumn, 1)[0] ?? '');
  const names = columns.map(toLowerCase);
  const { selectCells, parseLabel } = detectLayout(names, body.slice(0, PROBE_ROW_COUNT), settings);
  const labels = new Map<string, Label>();
  const rows = new Map<string, LabelRow>();
  for (const { cells, line } of body) {
    const id = parseId(cells[0]);
    if (!requestedIds.has(id)) continue;
    const labelCells = selectCells(cells);
    const key = labelCells.join('\0');
    let label = labels.get(key);
    if (!label) labels.set(key, (label = parseLabel(labelCells)));
    if (!label.errorMessage && label.taxid === undefined && label.levels.every(([, name]) => !name)) {
      label = createInvalidLabel(
        `it has no taxonomy: its label on line ${line} of ${basename(file)} is empty`,
      );
    }
    const [existingRow, row] = [rows.get(id), { cells, line, file, names, label }];
    rows.set(id, existingRow ? reconcileRows(existingRow, row) : row);
  }
  return { file, columns, rows };
}
