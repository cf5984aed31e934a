/** Finds the column of a metadata table that holds the sample ids. */
import { InputError } from '../contract/common/failure.ts';
import { hasRowNumbers, SAMPLE_HEADING, type Table } from '../io/table.ts';

/**
 * Removes the parts of `name` that sequencers and spreadsheets alter, such as Illumina's `_S1_L001` and
 * leading zeros.
 */
function normalizeSampleName(name: string): string {
  return name
    .normalize('NFKC')
    .replace(/^'|\.(fastq|fq|fasta|fa)(\.gz)?$/gi, '')
    .replace(/_S\d+(_L\d{3})?(_R[12])?(_001)?$/, '')
    .replace(/^0+(?=\d)/, '')
    .replace(/[\s_.-]+/g, '_')
    .toLowerCase();
}

/**
 * Maps ids to sample names: by exact match, or by normalized name where that match is unique on both sides.
 */
function matchIds(ids: string[], samples: string[]): Map<string, string> {
  const idSet = new Set(ids);
  const matches = new Map(samples.filter((name) => idSet.has(name)).map((name) => [name, name]));
  const unmatchedSamples = Map.groupBy(
    samples.filter((name) => !matches.has(name)),
    normalizeSampleName,
  );
  for (const [normalizedName, unmatchedIds] of Map.groupBy(
    [...idSet].filter((id) => !matches.has(id)),
    normalizeSampleName,
  )) {
    const candidates = unmatchedSamples.get(normalizedName);
    if (candidates?.length === 1 && unmatchedIds.length === 1) matches.set(unmatchedIds[0], candidates[0]);
  }
  return matches;
}

export interface IdColumn {
  index: number;
  name: string;
  /** Maps each id in the column to the sample that it names. */
  matches: Map<string, string>;
}

interface Candidate extends IdColumn {
  /** 2 for a heading such as "Sample ID", 1 for "ID" or "Name", and otherwise 0. */
  headingRank: number;
  isRowNumber: boolean;
  /** Maps each matched sample to its row indices. */
  rowsBySample: Map<string | undefined, number[]>;
}

export const getColumnName = ({ columns }: Table, index: number) => columns[index] || `Column ${index + 1}`;

function createCandidate(table: Table, index: number, samples: string[]): Candidate {
  const ids = table.rows.map((row) => row[index]);
  const name = getColumnName(table, index);
  const matches = matchIds(ids, samples);
  const rowsBySample = Map.groupBy(ids.keys(), (row) => matches.get(ids[row]));
  rowsBySample.delete(undefined);
  const headingRank = SAMPLE_HEADING.test(name) ? 2 : +/^#?(id|name)$/i.test(name);
  return { index, name, matches, headingRank, isRowNumber: hasRowNumbers(ids), rowsBySample };
}

/** Tests whether `a` and `b` give some sample different rows. */
function haveConflictingIds(a: Candidate, b: Candidate): boolean {
  return a.rowsBySample
    .entries()
    .some(([sample, [row]]) => b.rowsBySample.get(sample)?.includes(row) === false);
}

/**
 * Returns the id column, or several if they could each be it and disagree. `requestedName` decides between
 * them.
 */
export function findIdColumns(table: Table, samples: string[], requestedName?: string): IdColumn[] {
  const { file, columns } = table;
  const allColumns = columns.map((_, index) => createCandidate(table, index, samples));
  const requested = allColumns.filter(({ name }) => name.toLowerCase() === requestedName?.toLowerCase());
  if (requestedName !== undefined && requested.length === 0)
    throw new InputError(
      `there is no column "${requestedName}". The columns are: ${allColumns.map(({ name }) => name).join(', ')}.`,
      { file },
    );
  let candidates = (requested.length ? requested : allColumns).filter(({ matches }) => matches.size);
  if (candidates.length === 0) {
    const subject = requested.length ? `the column "${requestedName}" does not hold` : 'no column holds';
    throw new InputError(`${subject} the name of any sample, such as "${samples[0]}".`, { file });
  }
  if (requested.length) return [candidates[0]];
  const hasRepeats = ({ rowsBySample }: Candidate) => rowsBySample.values().some(({ length }) => length > 1);
  const isUnheadedRowNumber = ({ headingRank, isRowNumber }: Candidate) => isRowNumber && !headingRank;
  if (candidates.some(({ headingRank }) => headingRank))
    candidates = candidates.filter((column) => !isUnheadedRowNumber(column));
  const [best, ...others] = candidates.sort(
    (a, b) =>
      b.headingRank - a.headingRank || +hasRepeats(a) - +hasRepeats(b) || b.matches.size - a.matches.size,
  );
  // Row numbers match numbered samples by chance, so they do not overrule a column headed as the ids.
  const unmatchedIdColumn = allColumns.find(({ headingRank }) => headingRank === 2);
  if (isUnheadedRowNumber(best) && unmatchedIdColumn) return [best, unmatchedIdColumn];
  const isPlausible = (other: Candidate) =>
    !hasRepeats(other) &&
    (other.headingRank < best.headingRank
      ? other.matches.size > best.matches.size && !other.isRowNumber
      : other.matches.size * (best.isRowNumber ? 2 : 1) >= best.matches.size);
  const plausible = [best, ...others.filter(isPlausible)];
  if (plausible.some((other) => haveConflictingIds(best, other)))
    return plausible.sort((a, b) => a.index - b.index);
  return [plausible.reduce((first, other) => (other.matches.size > first.matches.size ? other : first))];
}
