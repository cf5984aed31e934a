import { sum } from '../../../contract/common/numbers.ts';
import type { ArrayFileReader } from '../../../storage/array-file.ts';
import { MB } from '../../../runtime/memory.ts';
import type { Index } from '../index/index-file.ts';
import { chooseMinimizerLength, getMinimizerDensity } from '../tiles.ts';

export const BUCKET_BYTES = 64;
/** Mean number of occupied slots, of 12 per bucket. At a higher load, overflow k-mers take the memory that is saved. */
const BUCKET_LOAD = 7.5;
/** Kernels address 4 GB, with positions below 2^31. */
export const MAX_SHARD_BYTES = 3900 * MB;
const MAX_POSITIONS = 2 ** 31 - 2 ** 16;
/** Above this position count, 15-base minimizers collide by chance too often. */
const LARGE_INDEX_POSITIONS = 2 ** 28;

export const getBucketCount = (entryCount: number) => Math.ceil(entryCount / BUCKET_LOAD) + 1;

interface BlockSize {
  positions: number;
  runs: number;
  kmers: number;
  minimizers: number;
}

/** The blocks [first, end), which are loaded together. */
export interface ShardSize extends BlockSize {
  first: number;
  end: number;
  bytes: number;
}

/** Divides an index into shards. Each k-mer is in one block, so any division finds the same k-mers. */
export class ShardPlanner {
  readonly minimizerLength: number;
  readonly blocks: BlockSize[];
  /** Fraction of k-mers that need their own table entry. An estimate, raised when a shard exceeds it. */
  overflowFraction = 0.03;

  constructor({ k, summary }: Index, reader: ArrayFileReader) {
    const positions = Array.from(summary.blockKmers, (_, block) => 4 * reader.getArrayLength(block, 'bases'));
    const isLarge = sum(positions) > LARGE_INDEX_POSITIONS;
    this.minimizerLength = chooseMinimizerLength(k, isLarge ? 17 : 15);
    const density = getMinimizerDensity(k, this.minimizerLength);
    this.blocks = Array.from(summary.blockKmers, (kmers, block) => ({
      positions: positions[block],
      runs: reader.getArrayLength(block, 'runs') / 2,
      kmers,
      minimizers: density * kmers + (1 - density) * summary.blockStrings[block],
    }));
  }

  /** Takes as many blocks from `first` as fit in `capacityBytes`, and at least one. */
  planShard(first: number, capacityBytes: number): ShardSize {
    const shard = { first, end: first, positions: 0, runs: 0, kmers: 0, minimizers: 0, bytes: 0 };
    for (; shard.end < this.blocks.length; shard.end++) {
      const { positions, runs, kmers, minimizers } = this.blocks[shard.end];
      const tableBytes = BUCKET_BYTES * getBucketCount(minimizers + this.overflowFraction * kmers);
      const bytes = positions / 4 + positions / 4 + positions / 16 + 8 * runs + tableBytes;
      const fits = shard.bytes + bytes <= capacityBytes && shard.positions + positions <= MAX_POSITIONS;
      if (!fits && shard.end > first) break;
      shard.positions += positions;
      shard.runs += runs;
      shard.kmers += kmers;
      shard.minimizers += minimizers;
      shard.bytes += bytes;
    }
    return shard;
  }

  planShards(firstBlock: number, capacityBytes: number): ShardSize[] {
    const shards = [];
    for (; firstBlock < this.blocks.length; firstBlock = shards[shards.length - 1].end)
      shards.push(this.planShard(firstBlock, capacityBytes));
    return shards;
  }
}
