/** Groups of sequences that must be assigned to the same fold. */
import { InputError } from '../contract/common/failure.ts';
import { pluralize } from '../contract/common/format.ts';
import type { JobContext } from '../runtime/context.ts';
import { hasColumn } from '../taxonomy/labelling.ts';
import type { OpenedReference } from '../taxonomy/open-reference.ts';

/**
 * Assigns an index to each distinct value, in order of appearance. A sequence with an empty value gets its
 * own index.
 */
function assignGroupIndices(values: string[]): Int32Array {
  const groupIndices = new Map<string | number, number>();
  return Int32Array.from(values, (value, sequenceIndex) => {
    const key = value || sequenceIndex;
    if (!groupIndices.has(key)) groupIndices.set(key, groupIndices.size);
    return groupIndices.get(key)!;
  });
}

/** Returns the label table's columns that can group sequences: all except the first (ids) and the ranks. */
export function listGroupingColumns({ columns, taxonomy }: OpenedReference): string[] {
  return columns.slice(1).filter((column) => !hasColumn(taxonomy.rankOrder, column));
}

/**
 * Returns the first column that probably identifies each read's source: its values repeat and subdivide the
 * taxa.
 */
export function findSourceColumn(reference: OpenedReference): string | undefined {
  const { taxa } = reference;
  const taxonCount = new Set(taxa).size;
  return listGroupingColumns(reference).find((column) => {
    const taxonByValue = new Map<string, number>();
    const isNestedInTaxa = reference.getColumn(column).every((value, sequenceIndex) => {
      if (!taxonByValue.has(value)) taxonByValue.set(value, taxa[sequenceIndex]);
      return !value || taxonByValue.get(value) === taxa[sequenceIndex];
    });
    return isNestedInTaxa && taxonByValue.size > taxonCount + 1 && taxonByValue.size <= 0.8 * taxa.length;
  });
}

/** The returned `groupBy` is spelled as in the table's header. */
export function resolveGroups(
  reference: OpenedReference,
  groupBy: string | undefined,
  { warn }: Pick<JobContext, 'warn'>,
) {
  if (!groupBy) return { groups: Int32Array.from(reference.ids.keys()) };
  const values = reference.getColumn(groupBy);
  const blankCount = values.filter((value) => !value).length;
  if (blankCount === values.length)
    throw new InputError(`The column "${groupBy}" is empty, so it cannot group the sequences.`);
  if (blankCount)
    warn(
      `The column "${groupBy}" is empty for ${pluralize(blankCount, 'sequence')}. Each is a group of its own.`,
    );
  return {
    groups: assignGroupIndices(values),
    groupBy: reference.columns.find((column) => hasColumn([column], groupBy)),
  };
}
