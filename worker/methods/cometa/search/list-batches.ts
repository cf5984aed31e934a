/** Match lists grow with the number of compared groups, so a run that stores them uses smaller batches. */
import { ROOT } from '../../../contract/data/taxonomy.ts';
import { sliceBatch, type Batch } from '../../../io/batch.ts';
import { MB } from '../../../runtime/memory.ts';
import { LIST_WORDS } from '../score/calls.ts';
import type { Rule } from '../score/rule.ts';
import type { Groups } from '../index/groups.ts';

/** Maximum size of one batch's match lists. A thread's memory budget covers a queue of these. */
const MAX_LIST_BYTES = MB;

/** The most groups that a record is compared with, or 0 if the rule stores no match lists. */
export function getMaxListLength(
  { taxa, parentGroups, firstChild, endChild }: Groups,
  { storesMatchLists, compareOnly, ties }: Rule,
): number {
  if (!storesMatchLists) return 0;
  if (compareOnly || ties === 'all') return taxa.length;
  // A group's slot comes after its parent's.
  const comparedCounts = endChild.map((end, group) => end - firstChild[group]);
  for (const group of taxa) comparedCounts[group] += comparedCounts[parentGroups[group]];
  return comparedCounts.reduce((maxCount, count) => Math.max(maxCount, count), comparedCounts[ROOT]);
}

/** Infinite if the rule stores no match lists. */
export function getMaxBatchRecords(groups: Groups, rule: Rule): number {
  return Math.ceil(MAX_LIST_BYTES / (4 * LIST_WORDS * getMaxListLength(groups, rule)));
}

export async function* splitBatches(
  maxRecords: number,
  batches: AsyncIterable<Batch>,
): AsyncGenerator<Batch> {
  for await (const batch of batches) {
    const { count } = batch;
    if (count <= maxRecords) yield batch;
    else
      for (let start = 0; start < count; start += maxRecords)
        yield sliceBatch(batch, start, Math.min(count, start + maxRecords));
  }
}
