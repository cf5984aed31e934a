/** TSV and CSV serialization. */
import { stringify } from 'csv-stringify/sync';
import type { Cell } from '../figures/common/figure.ts';

/** Replaces control characters and line separators with spaces, so `text` stays in one field and line. */
export const toSingleLine = (text: string) => text.replace(/[\p{Cc}\u2028\u2029]/gu, ' ');

/**
 * Escapes `text` so that a spreadsheet does not evaluate it as a formula. A leading quotation mark is also
 * escaped, because a spreadsheet strips it before checking for a formula.
 */
export function escapeSpreadsheetText(text: string): string {
  const line = toSingleLine(text);
  return /^\s*[=+\-@"]/.test(line) ? `'${line}` : line;
}

const escapeSpreadsheetCell = (cell: Cell) => (typeof cell === 'string' ? escapeSpreadsheetText(cell) : cell);

/**
 * Formats a table for spreadsheets. Pass numbers as numbers: a string with a leading minus sign is escaped as
 * text.
 */
export function formatTsv(rows: Cell[][]): string {
  return rows.map((row) => `${row.map(escapeSpreadsheetCell).join('\t')}\n`).join('');
}

/** Like `formatTsv`, with commas and quoting. */
export function formatCsv(rows: Cell[][]): string {
  return stringify(rows.map((row) => row.map(escapeSpreadsheetCell)));
}

/** Formats a line for another program's parser, without formula escaping, so that names are unchanged. */
export function formatRawTsvLine(...cells: Cell[]): string {
  return `${cells.map((cell) => toSingleLine(String(cell))).join('\t')}\n`;
}
