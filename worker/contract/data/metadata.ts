import * as z from 'zod';

const columnTypeSchema = z.enum(['categorical', 'numeric', 'date']);
export type ColumnType = z.output<typeof columnTypeSchema>;

/** Sample metadata. `values` are in the order of `columns`; an empty string is a missing value. */
export const metadataSchema = z.object({
  columns: z.array(z.string()),
  /** By column name, the types that the user or the file set. Other types are inferred. */
  types: z.record(z.string(), columnTypeSchema).optional(),
  rows: z.array(z.object({ sample: z.string(), values: z.array(z.string()) })),
});
export type Metadata = z.output<typeof metadataSchema>;

export const NO_METADATA: Metadata = { columns: [], rows: [] };

/** The rows of a metadata file, keyed by the names of the samples that they matched. */
export interface MatchedMetadata extends Metadata {
  rowsWithoutSample: string[];
  samplesWithoutRow: string[];
}

/** The columns of a metadata file that could each hold the sample ids, and disagree. */
export interface IdColumnQuestion {
  idColumns: { name: string; matchCount: number; examples: string[] }[];
}

/** Returns one sentence for each kind of unmatched name. */
export function describeMismatches({ rowsWithoutSample, samplesWithoutRow }: MatchedMetadata): string[] {
  const lists = {
    'Metadata rows with no sample': rowsWithoutSample,
    'Samples with no metadata': samplesWithoutRow,
  };
  return Object.entries(lists).flatMap(([label, names]) =>
    names.length ? `${label}: ${names.join(', ')}.` : [],
  );
}

/**
 * Adds the columns and samples of `added` to `existing`. Where both have a value, `added` takes precedence. An
 * empty cell erases nothing.
 */
export function mergeMetadata(existing: Metadata, added: Metadata): Metadata {
  const columns = [...new Set([...existing.columns, ...added.columns])];
  const merged = new Map<string, string[]>();
  for (const source of [existing, added]) {
    const columnIndices = source.columns.map((name) => columns.indexOf(name));
    for (const { sample, values } of source.rows) {
      const row = merged.get(sample) ?? columns.map(() => '');
      columnIndices.forEach((mergedIndex, column) => (row[mergedIndex] = values[column] || row[mergedIndex]));
      merged.set(sample, row);
    }
  }
  const types = (existing.types ?? added.types) && { ...existing.types, ...added.types };
  return { columns, types, rows: Array.from(merged, ([sample, values]) => ({ sample, values })) };
}

/** Sets one cell. An empty `value` erases it. */
export function setCell(metadata: Metadata, sample: string, column: number, value: string): Metadata {
  const merged = mergeMetadata(metadata, { columns: [], rows: [{ sample, values: [] }] });
  merged.rows.find((row) => row.sample === sample)!.values[column] = value;
  return merged;
}

export function removeColumn({ columns, types, rows }: Metadata, name: string): Metadata {
  const isRetained = (_: string, column: number) => columns[column] !== name;
  return {
    columns: columns.filter(isRetained),
    types: types && Object.fromEntries(Object.entries(types).filter(([column]) => column !== name)),
    rows: rows.map(({ sample, values }) => ({ sample, values: values.filter(isRetained) })),
  };
}

/** Alleles (`Aa`, `AaBb`, `Apc/apc`, `lacZ+`), single letters, and quantities with a unit (`5 mM`). */
const CASE_SENSITIVE_VALUE = /^(?:(\p{L})\1)+$|^\p{L}$|[/+Δ]|-$|\d ?[mµμunpk]\p{L}$/iu;
/** Under such a heading, `Apc` and `apc` are different alleles. */
const GENETIC_HEADING = /geno|haplo|allel|\bgenes?\b|locus|muta|strain|\bline\b/i;
const WILD_TYPE = /^(wt|wild.?type|ko|knock.?out|het|mutant|control)$/i;

function toGroupKey(value: string, isGenetic: boolean): string {
  const normalized = value.normalize('NFKC').replace(/\s+/g, ' ').replace(/\.0*$/, '');
  const isCaseSensitive = CASE_SENSITIVE_VALUE.test(normalized) || (isGenetic && !WILD_TYPE.test(normalized));
  return isCaseSensitive ? normalized : normalized.toLowerCase();
}

/** Maps each sample to its group. "Early", "early" and "Early." are one group, with the first spelling. */
export function getSampleGroups({ columns, rows }: Metadata, column: number): Map<string, string> {
  const isGenetic = GENETIC_HEADING.test(columns[column]);
  const groups = Map.groupBy(
    rows.filter(({ values }) => values[column]),
    ({ values }) => toGroupKey(values[column], isGenetic),
  );
  return new Map(
    [...groups.values()].flatMap((group) => group.map(({ sample }) => [sample, group[0].values[column]])),
  );
}

/** Returns the first column with at least two groups and, on average, at least two samples per group. */
export function findGroupingColumn(metadata: Metadata): string | undefined {
  return metadata.columns.find((_, column) => {
    const { size } = new Set(getSampleGroups(metadata, column).values());
    return size > 1 && size <= metadata.rows.length / 2;
  });
}
