import type { ProgressCallback } from '../../../runtime/context.ts';
import { Uint32List } from '../../../runtime/growable.ts';
import { Heap, loadKernel } from '../../../runtime/heap.ts';
import { MB } from '../../../runtime/memory.ts';
import type { Colours } from '../index/colours.ts';
import { ALIGNMENT, GAP } from '../index/index-file.ts';
import type { KmerCounter } from '../index/kmer-counts.ts';
import type { Matchers } from './matcher.ts';
import {
  bindShard,
  type Placement,
  type SampleSlot,
  type SearchKernel,
  type ShardArrays,
} from './searcher.ts';
import { BUCKET_BYTES, getBucketCount, type ShardPlanner, type ShardSize } from './shard-plan.ts';

/** Empty positions at each end of the strings. A match extension reads fewer than this beyond them. */
const PADDING_POSITIONS = 8 * ALIGNMENT;
/** Approximate number of positions per load task. */
const TASK_POSITIONS = 4 * MB;

/** Buffers of one sample that is being read: those of two gzipped mates. */
const SAMPLE_BUFFER_BYTES = 28 * MB;

/** The memory that holds one shard at a time, shared by all threads. */
export class Shards {
  private readonly heap = new Heap();
  private readonly kernel = loadKernel<SearchKernel>('cometa-search', this.heap.memory);
  private readonly planner: ShardPlanner;
  private readonly colours: Colours;
  private readonly capacityBytes: number;
  private readonly firstMarkCounts: Uint32Array;
  private readonly extraSlots: SampleSlot[] = [];
  private countedBlockCount = 0;
  private readonly shardBaseAddress: number;
  private loaded?: { size: ShardSize; arrays: ShardArrays };
  readonly memory = this.heap.memory;
  /** The address of each thread's tile. */
  readonly tiles: number[];
  /** By colour: its distinct k-mers. Complete once every shard has been loaded. */
  readonly colourKmerCounts: Uint32Array;

  constructor(planner: ShardPlanner, colours: Colours, threads: number, capacityBytes: number) {
    this.planner = planner;
    this.colours = colours;
    this.capacityBytes = capacityBytes;
    const allocateTile = () => this.heap.allocate(Uint8Array, this.kernel.SEARCH_END.value).byteOffset;
    this.tiles = Array.from({ length: threads }, allocateTile);
    this.firstMarkCounts = this.heap.allocate(Uint32Array, 2 * colours.addresses.length);
    this.colourKmerCounts = this.heap.allocate(Uint32Array, colours.addresses.length);
    this.shardBaseAddress = this.heap.top;
  }

  /** Estimates the number of shards for the blocks from `firstBlock`. */
  estimateShardCount(firstBlock: number): number {
    return this.planner.planShards(firstBlock, this.capacityBytes).length;
  }

  /** Loads the shard that starts at `firstBlock`, unless it is loaded. Returns its end block. */
  async load(firstBlock: number, matchers: Matchers, progress: ProgressCallback): Promise<number> {
    if (this.loaded?.size.first !== firstBlock) this.loaded = undefined;
    while (!this.loaded)
      this.loaded = await this.fill(
        this.planner.planShard(firstBlock, this.capacityBytes),
        matchers,
        progress,
      );
    return this.loaded.size.end;
  }

  /** If the loaded shard is the whole index, adds slots for concurrent samples as memory allows. Returns the slot count. */
  addSampleSlots(maxSlotCount: number): number {
    const { heap, extraSlots, firstMarkCounts } = this;
    const { size, arrays } = this.loaded!;
    if (size.end < this.planner.blocks.length) return 1;
    const slotBytes = arrays.marks.length + firstMarkCounts.byteLength + SAMPLE_BUFFER_BYTES;
    const freeBytes = this.capacityBytes - (heap.top - this.shardBaseAddress);
    while (extraSlots.length + 1 < Math.min(maxSlotCount, Math.floor(freeBytes / slotBytes) + 1)) {
      extraSlots.push({
        marks: heap.allocate(Uint8Array, arrays.marks.length),
        markCounts: heap.allocate(Uint32Array, firstMarkCounts.length),
      });
    }
    return extraSlots.length + 1;
  }

  getSampleSlot(slotIndex: number): SampleSlot {
    return (
      this.extraSlots[slotIndex - 1] ?? { marks: this.loaded!.arrays.marks, markCounts: this.firstMarkCounts }
    );
  }

  /**
   * Returns undefined if the overflow k-mers exceed `capacityBytes`, after raising the planner's
   * `overflowFraction`.
   */
  private async fill(size: ShardSize, matchers: Matchers, progress: ProgressCallback) {
    const { heap, planner } = this;
    const positions = size.positions + 2 * PADDING_POSITIONS;
    heap.top = this.shardBaseAddress;
    const arrays: ShardArrays = {
      strings: heap.allocate(Uint8Array, positions / 4),
      runs: heap.allocate(Int32Array, 2 * (size.runs + 1)),
      directory: heap.allocate(Uint8Array, positions / 16),
      marks: heap.allocate(Uint8Array, positions / 4),
      minimizers: heap.allocate(Uint8Array, BUCKET_BYTES * getBucketCount(size.minimizers)),
      kmers: heap.allocate(Uint8Array, 0),
    };
    arrays.runs.set([PADDING_POSITIONS, GAP]);
    // A page that is first read and then written faults twice, and interrupts every other thread.
    const sliceBytes = Math.ceil(arrays.minimizers.length / matchers.size);
    await matchers.runOnEachThread(async (matcher, thread) => {
      await matcher.commitPages(arrays.minimizers.subarray(thread * sliceBytes, (thread + 1) * sliceBytes));
      await matcher.useShard(arrays);
    });
    const tasks = this.planLoadTasks(size);
    let overflowKmerCount = 0;
    let completedTaskCount = 0;
    for await (const kmerCount of matchers.map(tasks, (matcher, task) => matcher.addBlocks(task))) {
      overflowKmerCount += kmerCount;
      progress(++completedTaskCount / tasks.length, 'Loading the index');
    }

    const bytes = BUCKET_BYTES * getBucketCount(overflowKmerCount);
    const overflowFraction = overflowKmerCount / size.kmers;
    if (
      heap.top - this.shardBaseAddress + bytes > this.capacityBytes &&
      overflowFraction > planner.overflowFraction &&
      size.end > size.first + 1
    ) {
      planner.overflowFraction = 1.1 * overflowFraction;
      return undefined;
    }
    arrays.kmers = heap.allocate(Uint8Array, bytes);
    await matchers.runOnEachThread((matcher) => matcher.useShard(arrays));
    await Array.fromAsync(matchers.map(tasks, (matcher, task) => matcher.addOverflowKmers(task)));
    this.countColourKmers(tasks, arrays);
    return { size, arrays };
  }

  private planLoadTasks({ first, end }: ShardSize): Placement[][] {
    const tasks: Placement[][] = [];
    for (let block = first, from = PADDING_POSITIONS, firstRun = 1; block < end; block++) {
      const { positions, runs } = this.planner.blocks[block];
      if (!tasks.length || from + positions - tasks[tasks.length - 1][0].from > TASK_POSITIONS)
        tasks.push([]);
      tasks[tasks.length - 1].push({
        block,
        from,
        to: from + positions,
        firstRun,
        firstSet: this.colours.firstSets[block],
      });
      from += positions;
      firstRun += runs;
    }
    return tasks;
  }

  /** Adds the blocks of `tasks` to `colourKmerCounts`, unless an earlier load has counted them. */
  private countColourKmers(tasks: Placement[][], arrays: ShardArrays): void {
    bindShard(this.kernel, arrays);
    for (const { block, firstRun } of tasks.flat()) {
      if (block < this.countedBlockCount) continue;
      const endRun = firstRun + this.planner.blocks[block].runs;
      this.kernel.countKmersByColour(firstRun, endRun, this.colourKmerCounts.byteOffset);
      this.countedBlockCount++;
    }
  }

  /**
   * Adds the k-mers of this shard that `Searcher.countMarks` counted to `counter`. Returns a triple for each of
   * their colours: (colour, k-mers observed, k-mers observed more than once).
   */
  countObservedKmers({ markCounts }: SampleSlot, counter: KmerCounter): Uint32Array {
    const { colours } = this;
    const words = new Int32Array(colours.memory.buffer, 0, Math.ceil(colours.bytes / 4));
    const triples = new Uint32List();
    for (let colour = 0; colour < colours.addresses.length; colour++) {
      const kmerCount = markCounts[2 * colour];
      if (!kmerCount) continue;
      const offset = colours.addresses[colour] / 4;
      counter.add(words, offset + 1, offset + 1 + words[offset], kmerCount);
      for (const value of [colour, kmerCount, markCounts[2 * colour + 1]]) triples.push(value);
    }
    return triples.drain();
  }
}
