/** Parses table cells from CSV with any common separator, TSV or XLSX. */
import { CsvError, parse } from 'csv-parse/sync';
import { InputError } from '../contract/common/failure.ts';
import { formatCount } from '../contract/common/format.ts';
import { LIMITS } from '../contract/common/limits.ts';
import { assertMemoryAvailable } from '../runtime/memory.ts';
import { findContainingArchive } from './inputs.ts';
import { readWholeText } from './lines.ts';
import { findMode } from './mode.ts';
import { readRawHead } from './paths.ts';
import { isZip } from './signatures.ts';
import type { SourceOptions } from './source.ts';

export interface Row {
  /** Trimmed. An empty cell is ''. */
  cells: string[];
  line: number;
}

export const PROBE_LINE_COUNT = 50;
const ROWS_PER_PARSE = 2000;
/** Measured memory overhead in bytes per row and per cell, excluding text. */
const [ROW_BYTES, CELL_BYTES] = [300, 20];

/**
 * Returns tab if half of the lines contain one. Otherwise returns the character that most often ends the
 * first cell, since later cells contain lineages with semicolons and numbers with commas.
 */
function detectSeparator(text: string): string {
  const lines = text
    .slice(0, 1 << 18)
    .split('\n')
    .filter((line) => /^[^#]/.test(line.trim()) || line.includes('\t'))
    .slice(0, PROBE_LINE_COUNT);
  const unquotedLines = lines.map((line) => line.trimEnd().replace(/"[^"]*"/g, 'quoted'));
  const firstSeparators = unquotedLines.flatMap((line) => /[\t,;]/.exec(line) ?? []);
  if (2 * lines.filter((line) => line.includes('\t')).length >= lines.length) return '\t';
  if (2 * firstSeparators.length >= lines.length) return findMode(firstSeparators)!;
  return (
    ['|', ' '].find(
      (character) => unquotedLines.filter((line) => line.includes(character)).length > 0.8 * lines.length,
    ) ?? '\t'
  );
}

async function readText(file: string, options: SourceOptions): Promise<string> {
  const text = await readWholeText(file, 'table', options);
  const invalidOffset = text.search(/[\0\uFFFD]/);
  if (invalidOffset < 0) return text;
  const line = countOccurrences('\n', text.slice(0, invalidOffset), Infinity) + 1;
  throw new InputError('this is not UTF-8 text. Save the table as "CSV UTF-8" or as .xlsx.', { file, line });
}

function countOccurrences(character: string, text: string, maxCount: number): number {
  let count = 0;
  for (let offset = -1; count <= maxCount && (offset = text.indexOf(character, offset + 1)) >= 0;) count++;
  return count;
}

type AddRow = (cells: string[], line: number) => void;

/**
 * csv-parse is ten times slower on rows whose width differs from the first row, which may be a title or R's
 * short header. The parser is therefore restarted every ROWS_PER_PARSE rows.
 */
function parseQuoted(text: string, separator: string, file: string, addRow: AddRow): void {
  const bytes = Buffer.from(text);
  let [offset, line] = [0, 0];
  try {
    for (let rowCount = ROWS_PER_PARSE; rowCount === ROWS_PER_PARSE;) {
      const [startOffset, precedingLineCount] = [offset, line];
      rowCount = 0;
      parse(bytes.subarray(startOffset), {
        delimiter: separator,
        record_delimiter: '\n',
        relax_quotes: true,
        relax_column_count: true,
        to: ROWS_PER_PARSE,
        on_record(cells: string[], recordInfo) {
          [offset, line, rowCount] = [
            startOffset + recordInfo.bytes,
            precedingLineCount + recordInfo.lines,
            rowCount + 1,
          ];
          addRow(cells, line);
          return null;
        },
      });
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new InputError('a double quote opens a cell and is never closed.', { file, line: line + 1 });
  }
}

function splitCells(text: string, file: string, addRow: AddRow): void {
  const separator = detectSeparator(text);
  let requiredBytes = 0;
  for (const [character, maxCount, unit, bytesPerUnit] of [
    ['\n', LIMITS.tableRows, 'rows', ROW_BYTES],
    [separator, LIMITS.tableCells, 'cells', CELL_BYTES],
  ] as const) {
    const count = countOccurrences(character, text, maxCount);
    if (count > maxCount)
      throw new InputError(`the table has more than the limit of ${formatCount(maxCount)} ${unit}.`, {
        file,
      });
    assertMemoryAvailable((requiredBytes += count * bytesPerUnit), 'reading this table', { file });
  }
  // The large tables of public databases have no quotes, and splitting them is several times as fast as parsing.
  if (text.includes('"')) parseQuoted(text, separator, file, addRow);
  else text.split('\n').forEach((line, lineIndex) => addRow(line.split(separator), lineIndex + 1));
}

/** Returns every non-empty row, including titles and the header. */
export async function readRows(file: string, options: SourceOptions = {}): Promise<Row[]> {
  const rows: Row[] = [];
  const addRow = (rawCells: string[], line: number) => {
    const cells = rawCells.map((cell) => cell.trim());
    if (cells.some(Boolean)) rows.push({ cells, line });
  };
  if (!findContainingArchive(file) && isZip(readRawHead(file))) {
    const { readWorkbook } = await import('./workbook.ts');
    (await readWorkbook(file, options)).forEach((cells, row) => addRow(cells, row + 1));
  } else {
    splitCells(await readText(file, options), file, addRow);
  }
  if (rows.length === 0) throw new InputError('the table is empty.', { file });
  // A table need not start in a sheet's first column.
  const leadingEmptyColumnCount = rows.reduce(
    (minIndex, { cells }) => Math.min(minIndex, cells.findIndex(Boolean)),
    Infinity,
  );
  if (leadingEmptyColumnCount) for (const { cells } of rows) cells.splice(0, leadingEmptyColumnCount);
  return rows;
}
