/** One thread's view of the shard in memory. See kernels/cometa/shard.ts and tables.ts for the layouts. */
import { loadKernel } from '../../../runtime/heap.ts';
import { ensureCapacity } from '../../../runtime/growable.ts';
import { releaseArrays } from '../../../runtime/memory.ts';
import { HIT_WORDS, type Hits } from './hits.ts';
import { withIndexFile, type StringBlock } from '../index/index-file.ts';
import { Tiler, type Sequences, type TileKernel } from '../tiles.ts';

export interface SearchKernel extends TileKernel {
  HITS: WebAssembly.Global;
  SEARCH_END: WebAssembly.Global;
  useShard(strings: number, runs: number, directory: number, marks: number): void;
  useTables(minimizers: number, minimizerBuckets: number, kmers: number, kmerBuckets: number): void;
  fillDirectory(firstRun: number, from: number, to: number): void;
  addMinimizers(from: number, to: number): void;
  addMarkedKmers(from: number, to: number): void;
  countMarks(from: number, to: number): number;
  countMarksByColour(firstRun: number, endRun: number, counts: number): void;
  countKmersByColour(firstRun: number, endRun: number, counts: number): void;
  setReadOnly(isReadOnly: boolean): void;
  searchTile(origin: number, length: number): number;
}

export interface SearchSetup {
  memory: WebAssembly.Memory;
  /** The address of this thread's tile. */
  tile: number;
  file: string;
  k: number;
  minimizerLength: number;
  taxonCount: number;
}

export type ShardArrays = Record<'strings' | 'directory' | 'marks' | 'minimizers' | 'kmers', Uint8Array> & {
  runs: Int32Array;
};

/** What one of the concurrent samples has observed of the shard. */
export interface SampleSlot {
  marks: Uint8Array;
  markCounts: Uint32Array;
}

/** The location of one block of the file within the shard. */
export interface Placement {
  block: number;
  from: number;
  to: number;
  firstRun: number;
  firstSet: number;
}

const LETTERS_BY_CODE = Buffer.from('ACGT').readUInt32LE();

export function bindShard(
  kernel: SearchKernel,
  { strings, runs, directory, marks, minimizers, kmers }: ShardArrays,
): void {
  kernel.useShard(strings.byteOffset, runs.byteOffset, directory.byteOffset, marks.byteOffset);
  kernel.useTables(minimizers.byteOffset, minimizers.length / 64, kmers.byteOffset, kmers.length / 64);
}

export class Searcher {
  private readonly setup: SearchSetup;
  private readonly kernel: SearchKernel;
  private readonly tiler: Tiler;
  private readonly tileHits: Int32Array;
  private hitBuffer = new Int32Array(1 << 16);
  private shard!: ShardArrays;

  constructor(setup: SearchSetup) {
    const { memory, tile, k, minimizerLength } = (this.setup = setup);
    const kernel = (this.kernel = loadKernel<SearchKernel>('cometa-search', memory));
    this.tiler = new Tiler(kernel, memory, tile, k, minimizerLength);
    this.tileHits = new Int32Array(memory.buffer, tile + kernel.HITS.value, HIT_WORDS * kernel.TILE.value);
  }

  useShard(shard: ShardArrays): void {
    bindShard(this.kernel, (this.shard = shard));
  }

  /** Directs the marks of later searches to the sample slot at `marksAddress`. */
  private useMarks(marksAddress: number): void {
    const { strings, runs, directory } = this.shard;
    this.kernel.useShard(strings.byteOffset, runs.byteOffset, directory.byteOffset, marksAddress);
  }

  /** Writes a pair for each colour to `markCounts`: k-mers marked, and k-mers marked more than once. */
  countMarks({ marks, markCounts }: SampleSlot): void {
    this.useMarks(marks.byteOffset);
    this.kernel.countMarksByColour(1, this.shard.runs.length / 2, markCounts.fill(0).byteOffset);
  }

  /** Reads blocks and inserts their minimizers. Returns the number of k-mers whose minimizer overflowed. */
  addBlocks(placements: Placement[]): number {
    const { kernel, shard } = this;
    const { file, taxonCount } = this.setup;
    return withIndexFile(file, (reader) => {
      let overflowKmerCount = 0;
      for (const { block, from, to, firstRun, firstSet } of placements) {
        const { bases, runs } = reader.read<StringBlock>(block, { only: ['bases', 'runs'] });
        for (let i = 0; i < runs.length; i += 2) {
          runs[i] += from;
          if (runs[i + 1] >= taxonCount) runs[i + 1] += firstSet - taxonCount;
        }
        shard.strings.set(bases, from / 4);
        shard.runs.set(runs, 2 * firstRun);
        releaseArrays(bases, runs);
        kernel.fillDirectory(firstRun, from, to);
        kernel.addMinimizers(from, to);
        overflowKmerCount += kernel.countMarks(from, to);
      }
      return overflowKmerCount;
    });
  }

  addOverflowKmers(placements: Placement[]): void {
    for (const { from, to } of placements) this.kernel.addMarkedKmers(from, to);
  }

  /**
   * Returns a pair (index, colour) for each of `kmers` that this shard contains and the sample has marked. A k-mer is
   * two words of 2-bit codes, first base lowest.
   */
  findObservedKmers(kmers: Uint32Array, marksAddress: number): Uint32Array {
    const { k } = this.setup;
    const starts = new Uint32Array(kmers.length / 2 + 1).map((_, index) => index * k);
    const bases = new Uint8Array((k * kmers.length) / 2);
    for (let word = 0, offset = 0; word < kmers.length; word += 2) {
      for (let i = 0; i < k; i++)
        bases[offset++] = LETTERS_BY_CODE >>> (8 * ((kmers[word + (i >> 4)] >>> (2 * i)) & 3));
    }
    this.kernel.setReadOnly(true);
    const hits = this.search({ bases, starts }, marksAddress);
    this.kernel.setReadOnly(false);
    const pairs = new Uint32Array((2 * hits.length) / HIT_WORDS);
    for (let hit = 0, offset = 0; hit < hits.length; hit += HIT_WORDS) {
      pairs[offset++] = hits[hit] / k;
      pairs[offset++] = hits[hit + 2];
    }
    return pairs;
  }

  /** The returned hits stay valid until the next call. */
  search(sequences: Sequences, marksAddress: number): Hits {
    this.useMarks(marksAddress);
    let wordCount = 0;
    this.tiler.forEachTile(sequences, (origin, length) => {
      const addedWordCount = HIT_WORDS * this.kernel.searchTile(origin, length);
      this.hitBuffer = ensureCapacity(this.hitBuffer, wordCount + addedWordCount);
      this.hitBuffer.set(this.tileHits.subarray(0, addedWordCount), wordCount);
      wordCount += addedWordCount;
    });
    return this.hitBuffer.subarray(0, wordCount);
  }
}
