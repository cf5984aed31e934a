import { InputError } from '../contract/common/failure.ts';
import { pluralize } from '../contract/common/format.ts';
import type { IdColumnQuestion, MatchedMetadata } from '../contract/data/metadata.ts';
import { readTable, type Table } from '../io/table.ts';
import { createNameAllocator } from '../contract/common/names.ts';
import { findIdColumns, getColumnName, type IdColumn } from './metadata-ids.ts';

const EXAMPLE_COUNT = 4;
const MISSING_VALUE_PATTERN = /^(NA|#?N\/A|NaN|null)$/;

function matchMetadata(
  table: Table,
  samples: string[],
  { index: idColumn, matches }: IdColumn,
): MatchedMetadata {
  const { file, columns, rows, lines, declaredTypes } = table;
  if (samples.includes(columns[idColumn]) && !matches.has(columns[idColumn])) {
    throw new InputError('the table has no header. Add a first row that names the columns.', { file });
  }
  const dataColumns = [...columns.keys()].filter(
    (column) => column !== idColumn && (columns[column] || rows.some((row) => row[column])),
  );
  const valuesBySample = new Map<string, string[]>();
  rows.forEach((row, rowIndex) => {
    const sample = matches.get(row[idColumn]);
    if (sample === undefined) return;
    const values = dataColumns.map((column) => (MISSING_VALUE_PATTERN.test(row[column]) ? '' : row[column]));
    if (valuesBySample.get(sample)?.some((value, column) => value !== values[column])) {
      throw new InputError(`an earlier row gives other values for ${sample}. Keep one of the two.`, {
        file,
        line: lines[rowIndex],
      });
    }
    valuesBySample.set(sample, values);
  });
  const makeUnique = createNameAllocator();
  const names = dataColumns.map((column) => makeUnique(getColumnName(table, column)));
  const types = dataColumns.flatMap((column, index) => {
    const type = declaredTypes?.[column]?.toLowerCase();
    return type === 'numeric' || type === 'categorical' ? [[names[index], type] as const] : [];
  });
  return {
    columns: names,
    ...(types.length > 0 && { types: Object.fromEntries(types) }),
    rows: samples.flatMap((sample) =>
      valuesBySample.has(sample) ? { sample, values: valuesBySample.get(sample)! } : [],
    ),
    rowsWithoutSample: [...new Set(rows.map((row) => row[idColumn]).filter((id) => id && !matches.has(id)))],
    samplesWithoutRow: samples.filter((sample) => !valuesBySample.has(sample)),
  };
}

/** Returns a question instead if `idColumn` is not given, and several columns could hold the sample ids. */
export async function readMetadataOrQuestion(
  file: string,
  samples: string[],
  idColumn?: string,
): Promise<MatchedMetadata | IdColumnQuestion> {
  const table = await readTable(file);
  const candidates = findIdColumns(table, samples, idColumn);
  if (candidates.length === 1) return matchMetadata(table, samples, candidates[0]);
  return {
    idColumns: candidates.map(({ name, index, matches }) => ({
      name,
      matchCount: matches.size,
      examples: table.rows.slice(0, EXAMPLE_COUNT).map((row) => row[index]),
    })),
  };
}

export async function readMetadata(
  file: string,
  samples: string[],
  idColumn?: string,
): Promise<MatchedMetadata> {
  const outcome = await readMetadataOrQuestion(file, samples, idColumn);
  if (!('idColumns' in outcome)) return outcome;
  const choices = outcome.idColumns.map(
    ({ name, matchCount }) => `"${name}" (matches ${pluralize(matchCount, 'sample')})`,
  );
  throw new InputError(
    `the sample ids could be in the column ${choices.join(' or ')}, and these disagree. Choose one with --id-column.`,
    { file },
  );
}
