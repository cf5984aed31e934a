/** Reads the JSON Lines report in an NCBI Datasets download as a label table, keyed by accession. */
import * as z from 'zod';
import { InputError } from '../contract/common/failure.ts';
import { forEachLine } from '../io/lines.ts';
import type { SourceOptions } from '../io/source.ts';
import type { LabelRow, LabelTable } from './label-table.ts';
import { detectLayout, type TableSettings } from './table-layouts.ts';

const COLUMNS = ['Accession', 'Organism Name', 'Organism Taxonomic ID'];

/** A download has camelCase keys; the output of `datasets summary` has snake_case keys. */
const organismSchema = z.object({
  organismName: z.string().optional(),
  organism_name: z.string().optional(),
  taxId: z.number().optional(),
  tax_id: z.number().optional(),
});
const recordSchema = z.object({
  accession: z.string(),
  organism: organismSchema.optional(),
  virus: organismSchema.optional(),
});

function parseCells(text: string, file: string, line: number): string[] {
  try {
    const { accession, organism, virus } = recordSchema.parse(JSON.parse(text));
    const { organismName, organism_name, taxId, tax_id } = organism ?? virus ?? {};
    return [accession, organismName ?? organism_name ?? '', String(taxId ?? tax_id ?? '')];
  } catch {
    throw new InputError(`line ${line} is not a record of an NCBI Datasets report with an accession.`, {
      file,
    });
  }
}

export async function readAssemblyReport(
  file: string,
  settings: TableSettings,
  options: SourceOptions,
): Promise<LabelTable> {
  const names = COLUMNS.map((column) => column.toLowerCase());
  const { selectCells, parseLabel } = detectLayout(names, [], settings);
  const rows = new Map<string, LabelRow>();
  let line = 0;
  await forEachLine(file, options, (text) => {
    const cells = parseCells(text, file, ++line);
    rows.set(cells[0], { cells, line, file, names, label: parseLabel(selectCells(cells)) });
  });
  return { file, columns: COLUMNS, rows };
}
