/** Host reads keep their records, so that calls stay aligned with the files, but no classifier sees their bases. */
import { Reason } from '../contract/data/reason.ts';
import { ROOT } from '../contract/data/taxonomy.ts';
import type { Batch } from '../io/batch.ts';
import type { Calls } from './calls.ts';

const AMBIGUOUS_BASE = 'N'.charCodeAt(0);

/** Lists the host records of a batch. `mask` has one bit for each record of the sample, lowest first. */
export function listHostRecords(
  mask: Uint8Array,
  { first, count }: Pick<Batch, 'first' | 'count'>,
): Uint32Array {
  const records = new Uint32Array(count);
  let length = 0;
  for (let index = first; index < first + count; index++)
    if ((mask[index >>> 3] >> (index & 7)) & 1) records[length++] = index - first;
  return records.slice(0, length);
}

export function maskHostBases(batch: Batch, hostRecords: Iterable<number> = []): Batch {
  const { bases, starts, mates } = batch;
  for (const record of hostRecords)
    bases.fill(AMBIGUOUS_BASE, starts[record * mates], starts[(record + 1) * mates]);
  return batch;
}

export function markHostCalls({ taxa, reasons }: Calls, hostRecords: Iterable<number> = []): void {
  for (const record of hostRecords) {
    taxa[record] = ROOT;
    reasons[record] = Reason.host;
  }
}
