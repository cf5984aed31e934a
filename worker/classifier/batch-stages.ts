/**
 * The stages before and after a method classifies a batch. They depend only on their arguments, so a method
 * can run them in its worker threads.
 */
import { Reason } from '../contract/data/reason.ts';
import { ROOT } from '../contract/data/taxonomy.ts';
import type { Batch } from '../io/batch.ts';
import { parseRawBatch, type RawBatch } from '../io/raw-batches.ts';
import { MIN_INSERT_LENGTH, RecordFlag } from '../preprocess/preprocessor.ts';
import { preprocessBatch, type Preprocessing } from '../preprocess/stage.ts';
import { packCallBlock, type PackedCallBlock } from './call-blocks.ts';
import type { Calls } from './calls.ts';
import { markHostCalls, maskHostBases } from './host-mask.ts';

/** The argument of `prepareBatch`. It can be posted to a thread. */
export interface DeferredBatch {
  input: Batch | RawBatch;
  preprocessing?: Preprocessing;
  /** The records that a host classifier matched. */
  hostRecords?: Uint32Array;
}

/** What the job thread needs of a classified batch, to count and store it. */
export interface FinishedBatch<MethodCalls extends Calls = Calls> {
  batch: Omit<Batch, 'bases' | 'qualities' | 'ids' | 'idStarts' | 'full'>;
  calls: MethodCalls;
  packed: PackedCallBlock;
}

export async function prepareBatch({ input, preprocessing, hostRecords }: DeferredBatch): Promise<Batch> {
  const batch = 'ranges' in input ? await parseRawBatch(input) : input;
  return maskHostBases(preprocessing ? preprocessBatch(batch, preprocessing) : batch, hostRecords);
}

/** A read of which little but a homopolymer tail was left is of low complexity, and not just short. */
function markRemovedTails(
  flags: Uint8Array,
  starts: Uint32Array,
  mates: number,
  { taxa, reasons }: Calls,
): void {
  for (let record = 0; record < flags.length; record++) {
    const isShort = starts[(record + 1) * mates] - starts[record * mates] < MIN_INSERT_LENGTH;
    const isUnclassified = taxa[record] === ROOT;
    // Every record is written, because a branch that is first taken late makes V8 compile the loop again.
    const reason = reasons[record];
    reasons[record] =
      flags[record] & RecordFlag.tail && isShort && isUnclassified ? Reason.lowComplexity : reason;
  }
}

/** Does not read `bases`, so that buffer may have been transferred. */
export function finishBatch<MethodCalls extends Calls>(
  { first, count, mates, starts, sizes, qualitySum, ids, idStarts, untrimmed }: Batch,
  calls: MethodCalls,
  hostRecords?: Uint32Array,
): FinishedBatch<MethodCalls> {
  const batch = { first, count, mates, starts, sizes, qualitySum, untrimmed };
  if (untrimmed) markRemovedTails(untrimmed.flags, starts, mates, calls);
  markHostCalls(calls, hostRecords);
  const trimmedStarts = untrimmed && calls.scores && starts;
  const block = { ...calls, ids, idStarts, starts: untrimmed?.starts ?? starts, trimmedStarts, sizes };
  return { batch, calls, packed: packCallBlock(block) };
}

/** Returns the arrays that have the bases of a batch, parsed or not. */
export function listInputArrays(batch: Batch | DeferredBatch): Uint8Array[] {
  const input = 'input' in batch ? batch.input : batch;
  return 'ranges' in input ? input.ranges.map(({ text }) => text) : [input.bases];
}

export function listOutputArrays({ batch, calls, packed }: FinishedBatch): ArrayBufferView[] {
  return [
    batch.starts,
    ...Object.values(batch.untrimmed ?? {}),
    ...Object.values(calls),
    ...Object.values(packed),
  ];
}
