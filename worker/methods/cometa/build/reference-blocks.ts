import type { Reference } from '../../../taxonomy/reference.ts';
import type { Sequences } from '../tiles.ts';

/** A position in a block takes 21 bits of a window (kernels/cometa/split.ts). */
export const BLOCK_BASES = 1 << 21;

export interface ReferenceBlock extends Sequences {
  taxa: Int32Array;
}

/**
 * Yields blocks of `blockBases`. A sequence that spans two blocks repeats k - 1 bases, so no k-mer is lost.
 */
export async function* splitReferenceIntoBlocks(
  reference: Reference,
  k: number,
  blockBases: number,
): AsyncGenerator<ReferenceBlock> {
  const capacity = Math.min(blockBases, reference.bases);
  let bases = new Uint8Array(capacity);
  let starts = [0];
  let taxa: number[] = [];
  const finishBlock = () => ({ bases, starts: Uint32Array.from(starts), taxa: Int32Array.from(taxa) });
  for await (const batch of reference.batches()) {
    for (let record = 0; record < batch.count; record++) {
      const end = batch.starts[record + 1];
      for (let from = batch.starts[record]; end - from >= k;) {
        if (capacity - starts[taxa.length] < k) {
          yield finishBlock();
          [bases, starts, taxa] = [new Uint8Array(capacity), [0], []];
        }
        const usedLength = starts[taxa.length];
        const to = Math.min(end, from + capacity - usedLength);
        bases.set(batch.bases.subarray(from, to), usedLength);
        starts.push(usedLength + to - from);
        taxa.push(reference.taxa[batch.first + record]);
        from = to - k + 1;
      }
    }
  }
  if (taxa.length) yield finishBlock();
}
