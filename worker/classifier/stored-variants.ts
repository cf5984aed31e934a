/** variants.bin: the sequence variants of a sample that was denoised, or is a column of a count table. */
import { join } from 'node:path';
import { getRecordId, getSequence, packIds, packSequences, type Batch } from '../io/batch.ts';
import { readArrays, writeArrays } from '../storage/array-file.ts';
import { selectCalls, type Calls } from './calls.ts';

const VARIANTS_FILE = 'variants.bin';

/** In `CallBlock.variants`: the record has no variant. */
export const NO_VARIANT = -1;

export type VariantSequences = Pick<Batch, 'ids' | 'idStarts' | 'bases' | 'starts'>;

/** Each array is by variant. `CallBlock.variants` has indices into them. */
export type StoredVariants = VariantSequences & Calls & { readCounts: Uint32Array };

/** Stores the variants of `sequences` and `calls` that are keys of `readCounts`, in the order of those keys. */
export function writeVariants(
  directory: string,
  { sequences, calls, height }: { sequences: VariantSequences; calls: Calls; height: number },
  readCounts: Map<number, number>,
): void {
  const variants = [...readCounts.keys()];
  writeArrays(join(directory, VARIANTS_FILE), {
    ...packIds(variants.map((variant) => getRecordId(sequences, variant))),
    ...packSequences(variants.map((variant) => getSequence(sequences, variant))),
    ...selectCalls(calls, variants, height),
    readCounts: Uint32Array.from(readCounts.values()),
  } satisfies StoredVariants);
}

export const readVariants = (directory: string) => readArrays<StoredVariants>(join(directory, VARIANTS_FILE));
