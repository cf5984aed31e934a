import type { Entries } from './sparse.ts';

/**
 * Counts the features of one vector at a time. Within a matrix, sequences arrive in order from one `bases`
 * array.
 */
export interface FeatureCounter {
  /** Counts the sequence `bases[start, end)`. */
  addSequence(bases: Uint8Array, start: number, end: number): void;
  /** Writes the vector's entries to `target` at `offset`, resets the vector, and returns the end offset. */
  drain(target: Entries, offset: number): number;
  /** Ends a matrix whose entries end at `end`. Until this call, drained entries may remain buffered. */
  finish?(target: Entries, end: number): void;
}
