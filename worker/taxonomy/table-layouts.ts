/** Label table layouts: one lineage column, one column per rank, a taxid column or a group column. */
import type { Row } from '../io/rows.ts';
import {
  cleanName,
  createInvalidLabel,
  createGroupLabel,
  KNOWN_RANKS,
  parseLevel,
  parseLineage,
  TOP_LEVEL_NAME_PATTERN,
  type Label,
  type Level,
} from './label.ts';
import { parseOrganismName } from './species-names.ts';

export interface TableSettings {
  ranks?: string[];
  /** The column whose values are the groups. */
  labelBy?: string;
  /** True if an NCBI dump is available to resolve taxids. */
  hasNcbiDump: boolean;
}

interface TableLayout {
  /** Selects the cells of a row that form its label. The id is cell 0. */
  selectCells(cells: string[]): string[];
  parseLabel(labelCells: string[]): Label;
}

const LINEAGE_COLUMN = /^(taxon|taxonomy|lineage|classification|consensus ?lineage|\w+_taxonomy)$/;
const TAXID_COLUMN = /^((ncbi|organism|virus)[ _]?)?tax(on|onomy|onomic)?[ _]?id$/;
const ORGANISM_COLUMN = /^(organism|virus)[ _]?name$/;
const NUMBER = /^\d+$/;
const MAIN_RANKS =
  'domain superkingdom kingdom phylum class order family genus species subspecies strain'.split(' ');

/** `name` is in lower case. */
export function isLabelColumn(name: string): boolean {
  return KNOWN_RANKS.has(name) || LINEAGE_COLUMN.test(name) || TAXID_COLUMN.test(name);
}

const createCellSelector = (columns: number[]) => (cells: string[]) =>
  columns.map((column) => cells[column] ?? '');

function createRankColumnsLayout(columns: number[], names: string[]): TableLayout {
  return {
    selectCells: createCellSelector(columns),
    parseLabel: (cells) => ({
      dialect: 'Table with a column for each rank',
      levels: cells.map((cell, index): Level => [names[columns[index]], parseLevel(cell)[1]]),
    }),
  };
}

/** Sorts the main ranks into their standard order. Other rank columns keep their positions. */
function sortRankColumns(columns: number[], names: string[]): number[] {
  const getRankDepth = (column: number) => MAIN_RANKS.indexOf(names[column]);
  const mainColumns = columns.filter((column) => getRankDepth(column) >= 0);
  if (mainColumns.length > 1 && getRankDepth(mainColumns[0]) > getRankDepth(mainColumns.at(-1)!))
    columns = columns.toReversed();
  mainColumns.sort((a, b) => getRankDepth(a) - getRankDepth(b));
  return columns.map((column) => (getRankDepth(column) < 0 ? column : mainColumns.shift()!));
}

function createTaxidLayout(column: number): TableLayout {
  return {
    selectCells: createCellSelector([column]),
    parseLabel: ([cell]) => ({
      dialect: '',
      levels: [],
      taxid: NUMBER.test(cell) ? Number(cell) : undefined,
    }),
  };
}

function createOrganismLayout(column: number): TableLayout {
  return {
    selectCells: createCellSelector([column]),
    parseLabel: ([cell]) => ({ dialect: 'Organism names', levels: parseOrganismName(cleanName(cell)) }),
  };
}

function detectDialect(lineage: string, hasHeader: boolean): string {
  if (lineage.startsWith('D_0__')) return 'SILVA table for QIIME';
  if (lineage.startsWith('k__') && !hasHeader) return 'Greengenes table';
  if (/^[a-z]+__/.test(lineage)) return 'QIIME 2 table';
  return lineage.endsWith(';') && !hasHeader ? 'mothur table' : 'Lineage table';
}

function createLineageLayout(column: number, names: string[], hasUserRanks: boolean): TableLayout {
  // A lineage spans several cells if the table's separator is also a semicolon, or if there is no header.
  const spansCells = (cell = '') =>
    !cell.includes(';') &&
    (names.length
      ? names.length === column + 1
      : hasUserRanks || TOP_LEVEL_NAME_PATTERN.test(parseLevel(cell)[1]));
  return {
    selectCells: (cells) => [
      spansCells(cells[column]) ? cells.slice(column).join(';') : (cells[column] ?? ''),
    ],
    parseLabel: ([text]) =>
      NUMBER.test(text) && !hasUserRanks
        ? createInvalidLabel(
            'its label is a number: add NCBI’s nodes.dmp and names.dmp, or name the rank of such labels',
          )
        : { dialect: detectDialect(text, names.length > 0), levels: parseLineage(text) },
  };
}

/** `names` are the lower-case column names, and `probeRows` are the first data rows. */
export function detectLayout(
  names: string[],
  probeRows: Row[],
  { ranks, labelBy, hasNcbiDump }: TableSettings,
): TableLayout {
  const selectedColumns = (labelBy ? [labelBy.toLowerCase()] : (ranks ?? [])).map((name) =>
    names.indexOf(name),
  );
  if (selectedColumns.length && !selectedColumns.includes(-1)) {
    if (!labelBy) return createRankColumnsLayout(selectedColumns, names);
    return {
      selectCells: createCellSelector(selectedColumns),
      parseLabel: ([cell]) => createGroupLabel(names[selectedColumns[0]], cleanName(cell)),
    };
  }
  const findColumns = (predicate: (name: string) => boolean) =>
    [...names.keys()].filter((column) => column > 0 && predicate(names[column]));
  const rankColumns = findColumns((name) => KNOWN_RANKS.has(name));
  const [lineage] = findColumns((name) => LINEAGE_COLUMN.test(name));
  const [taxid] = findColumns((name) => TAXID_COLUMN.test(name));
  const middleRow = probeRows[probeRows.length >> 1]?.cells ?? [];
  if (hasNcbiDump && (taxid || (!rankColumns.length && NUMBER.test(middleRow[1]))))
    return createTaxidLayout(taxid ?? 1);
  if (rankColumns.length > (lineage ? 1 : 0))
    return createRankColumnsLayout(sortRankColumns(rankColumns, names), names);
  const [organism] = findColumns((name) => ORGANISM_COLUMN.test(name));
  if (organism && !lineage) return createOrganismLayout(organism);
  const joinedLineageColumn = middleRow.findIndex((cell, column) => column > 0 && cell.includes(';'));
  // A single column of plain names, such as "pathway", is a rank of that name.
  const hasPlainNames = probeRows.every(({ cells }) => !cells[2] && !/;|__|^\d+$/.test(cells[1] ?? ''));
  if (names.length === 2 && !lineage && !ranks && hasPlainNames) return createRankColumnsLayout([1], names);
  return createLineageLayout(lineage ?? Math.max(1, joinedLineageColumn), names, ranks !== undefined);
}
