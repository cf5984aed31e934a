/** The blocks of calls.bin, which are compressed. Format version 1 stored their arrays as they are. */
import type { Batch } from '../io/batch.ts';
import type { ArrayFileReader, Block } from '../storage/array-file.ts';
import { packArrays, unpackArrays } from '../storage/packed-arrays.ts';
import type { Calls } from './calls.ts';

/** One batch of calls.bin. `starts` has the batch's sequence offsets, which give the length of each mate. */
export type CallBlock = Calls &
  Pick<Batch, 'ids' | 'idStarts' | 'starts' | 'sizes'> & {
    /** The offsets after trimming and merging, to which match scores and spans refer. */
    trimmedStarts?: Uint32Array;
  };

/** Ids are compressed apart, because many readers do not need them. */
export type PackedCallBlock = { packedIds: Uint8Array; packedCalls: Uint8Array };

export function packCallBlock({ ids, idStarts, ...calls }: CallBlock): PackedCallBlock {
  const recordCount = calls.taxa.length;
  return {
    packedIds: packArrays({ ids, idStarts }, recordCount),
    packedCalls: packArrays(calls, recordCount),
  };
}

/** `only` lists the arrays to read. The default is all. */
export function readCallBlock<Arrays>(reader: ArrayFileReader, blockIndex: number, only?: string[]): Arrays {
  if (!reader.getArrayLength(blockIndex, 'packedCalls')) return reader.read<Arrays>(blockIndex, { only });
  const needsIds = !only || only.includes('ids') || only.includes('idStarts');
  const frames = reader.read<PackedCallBlock>(blockIndex, { only: needsIds ? undefined : ['packedCalls'] });
  const block: Block = {};
  for (const frame of Object.values(frames)) Object.assign(block, unpackArrays(frame, only));
  return block as Arrays;
}
