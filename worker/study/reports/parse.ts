import { InputError } from '../../contract/common/failure.ts';
import { parseBrackenTable, parseCentrifugeTable } from './flat-tables.ts';
import { isProfileRow, parseProfile } from './profile.ts';
import type { Report, Row } from './report.ts';
import { MIN_TREE_COLUMNS, parseTreeReport } from './tree-report.ts';

/** Detects which program wrote `lines`, and returns one report for each sample in them. */
export function parseReports(lines: string[], file: string): Report[] {
  const rows = lines
    .map((text, index): Row => ({ cells: text.trimEnd().split('\t'), location: { file, line: index + 1 } }))
    .filter(({ cells }) => cells.some(Boolean));
  const dataRows = rows.filter(({ cells }) => !cells[0].startsWith('#'));
  if (dataRows.length === 0) throw new InputError('the file is empty.', { file });
  const [firstCells] = dataRows.map(({ cells }) => cells.map((cell) => cell.trim()));
  if (/^[CU]$/.test(firstCells[0])) {
    throw new InputError(
      'this is Kraken’s per-read output. Import the file that its --report option writes.',
      { file },
    );
  }
  if (firstCells[0] === 'readID') {
    throw new InputError(
      'this is Centrifuge’s per-read output. Import the file that centrifuge-kreport writes.',
      { file },
    );
  }
  if (firstCells.includes('taxonomy_lvl')) return parseBrackenTable(firstCells, dataRows.slice(1));
  if (firstCells.includes('numUniqueReads')) return [parseCentrifugeTable(firstCells, dataRows.slice(1))];
  if (dataRows.some(isProfileRow)) return parseProfile(rows);
  if (firstCells.length >= MIN_TREE_COLUMNS) return parseTreeReport(rows);
  throw new InputError(
    'this is not a tab-separated report of Kraken, Bracken, Centrifuge, Metabuli or MetaPhlAn.',
    { file },
  );
}
