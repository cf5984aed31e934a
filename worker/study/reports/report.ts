/** What the parsers of other programs' reports share. Only the ranks from domain to species are kept. */
import { InputError, type InputLocation } from '../../contract/common/failure.ts';
import type { Lineage } from '../../contract/data/taxonomy.ts';
import { getRankLetter, RANK_BY_LETTER } from '../../taxonomy/standard-ranks.ts';

export interface Report {
  program: 'Kraken' | 'KrakenUniq' | 'Bracken' | 'Metabuli' | 'Centrifuge' | 'MetaPhlAn';
  /** Only a table of several samples names them. */
  sample?: string;
  /** Reads assigned directly to each taxon. `taxids` is set only for NCBI taxids. */
  taxa: { lineage: Lineage; taxids?: number[]; reads: number }[];
  unclassified: number;
  notes: string[];
}

export interface Row {
  cells: string[];
  location: InputLocation;
}

export const NCBI_DOMAIN_TAXIDS = new Map([
  ['Bacteria', 2],
  ['Archaea', 2157],
  ['Eukaryota', 2759],
  ['Viruses', 10239],
]);

export const isNumeric = (text = '') => text.trim() !== '' && Number.isFinite(Number(text));

export function parseIntegerCell({ cells, location }: Row, column: number): number {
  const text = cells[column].trim();
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InputError(`"${text.slice(0, 40)}" in column ${column + 1} is not a whole number.`, location);
}

export function assertColumnCount({ cells, location }: Row, columnCount: number): void {
  if (cells.length === columnCount) return;
  throw new InputError(`this row has ${cells.length} columns, expected ${columnCount}.`, location);
}

/** Parses a rank code such as `G` or a rank name such as `genus`. */
export function parseRank(text: string): string | undefined {
  const letter = /^[A-Z]$/.test(text) ? text : getRankLetter(text);
  return letter && RANK_BY_LETTER[letter];
}

/** Splits `g__Bacillus` into its rank and name. The rank is undefined without a standard prefix. */
export function splitRankPrefix(text: string): { rank?: string; name: string } {
  const [, letter, name] = /^(?:([a-z])__(?=.))?(.*)$/s.exec(text.trim())!;
  return { rank: letter && RANK_BY_LETTER[letter.toUpperCase()], name };
}
