/** The per-thread part of an index build. See build.ts for the three steps. */
import { join } from 'node:path';
import type { KmerCounts } from '../../../contract/data/cometa.ts';
import { sum } from '../../../contract/common/numbers.ts';
import { markForTransfer } from '../../../runtime/threads.ts';
import { Heap, loadKernel } from '../../../runtime/heap.ts';
import { KmerCounter, type Tree } from '../index/kmer-counts.ts';
import { getPartitionsPerFile, WINDOW_FILE_COUNT } from './build-plan.ts';
import type { ReferenceBlock } from './reference-blocks.ts';
import { Arena } from '../arena.ts';
import { readColumn, RowWriter, type Column, type Row } from '../spill.ts';
import { joinRuns, type JoinedBlock } from './strings.ts';
import { chooseMinimizerLength, Tiler, type TileKernel } from '../tiles.ts';

interface BuildKernel extends TileKernel {
  PACKED: WebAssembly.Global;
  SPLIT_END: WebAssembly.Global;
  BIN_COUNT: WebAssembly.Global;
  startSplitting(partitions: number, starts: number, taxa: number): void;
  splitTile(origin: number, length: number, items: number): number;
  scatterItems(items: number, end: number, columns: number, ends: number, sorted: number): void;
  sortWindows(
    windows: number,
    count: number,
    taxa: number,
    order: number,
    bins: number,
    byTaxon: number,
    taxonEnds: number,
  ): void;
  colourBins(blocks: number, slots: number, kmers: number, colours: number, items: number): number;
}

interface BuildSetup {
  k: number;
  tree: Tree;
  partitions: number;
  /** Directory that contains the spill files. */
  spill: string;
  thread: number;
}

export const WINDOW_BYTES = 20;
const ITEM_HEADER_BYTES = 8;
/** Shorter minimizers give longer windows and less spilled data. This length still partitions evenly. */
export const PARTITION_MINIMIZER_LENGTH = 11;

class IndexBuilder {
  private readonly setup: BuildSetup;
  private readonly kernel: BuildKernel;
  private readonly tiler: Tiler;
  private readonly packedTile: Uint8Array;
  private readonly inputArena: Arena;
  private readonly workArena: Arena;
  private readonly writers: Record<'bases' | 'runs', RowWriter> & { windows: RowWriter[] };
  private readonly counter: KmerCounter;

  constructor(setup: BuildSetup) {
    const { k, spill, thread, tree } = (this.setup = setup);
    const heap = new Heap();
    this.kernel = loadKernel<BuildKernel>('cometa-build', heap.memory);
    const tile = heap.allocate(Uint8Array, this.kernel.SPLIT_END.value);
    this.tiler = new Tiler(
      this.kernel,
      heap.memory,
      tile.byteOffset,
      k,
      chooseMinimizerLength(k, PARTITION_MINIMIZER_LENGTH),
    );
    this.packedTile = tile.subarray(this.kernel.PACKED.value);
    this.inputArena = new Arena(heap.memory);
    this.workArena = new Arena(heap.memory);
    const createWriter = (name: string) => new RowWriter(join(spill, `${name}-${thread}`));
    this.writers = {
      bases: createWriter('bases'),
      windows: Array.from({ length: WINDOW_FILE_COUNT }, (_, index) => createWriter(`windows-${index}`)),
      runs: createWriter('runs'),
    };
    this.counter = new KmerCounter(tree);
  }

  /** `windows` has one row for each range of partitions that shares a file. */
  splitBlock(block: ReferenceBlock): { bases: Row; windows: Row[] } {
    const { kernel, workArena } = this;
    const { partitions } = this.setup;
    const length = block.starts[block.taxa.length];
    const addresses = workArena.allocateRegions({
      sorted: WINDOW_BYTES * block.bases.length,
      items: (ITEM_HEADER_BYTES + WINDOW_BYTES) * block.bases.length,
      ends: 4 * partitions,
      starts: block.starts.byteLength,
      taxa: block.taxa.byteLength,
    });
    workArena.viewInt32(addresses.starts, block.starts.length).set(block.starts);
    workArena.viewInt32(addresses.taxa, block.taxa.length).set(block.taxa);
    kernel.startSplitting(partitions, addresses.starts, addresses.taxa);
    const packed = new Uint8Array((length >> 2) + 2);
    let end = addresses.items;
    this.tiler.forEachTile(block, (origin, bases) => {
      end = kernel.splitTile(origin, bases, end) >>> 0;
      packed.set(this.packedTile.subarray(0, Math.ceil(bases / 4)), origin / 4);
    });
    const { bytes, ends } = this.sortItems(addresses, end, partitions);
    const windows: Row[] = [];
    const partitionsPerFile = getPartitionsPerFile(partitions);
    for (let first = 0; first < partitions; first += partitionsPerFile) {
      const start = first ? ends[first - 1] : 0;
      const rowEnds = ends.slice(first, first + partitionsPerFile).map((offset) => offset - start);
      const rowBytes = bytes.subarray(start, start + rowEnds[rowEnds.length - 1]);
      windows.push(this.writers.windows[windows.length].write(rowBytes, rowEnds));
    }
    return { bases: this.writers.bases.write(packed), windows };
  }

  /** Colours one partition, whose rows correspond to the reference blocks. */
  colourPartition(partition: Column): Row {
    const { kernel, inputArena, workArena } = this;
    const taxonCount = this.setup.tree.parents.length;
    const windowCount = partition.bytes / WINDOW_BYTES;
    const binCount = kernel.BIN_COUNT.value;
    const inputAddresses = inputArena.allocateRegions({
      cells: 8 * binCount,
      taxonEnds: 4 * taxonCount,
      windows: partition.bytes,
      order: 4 * windowCount,
      blocks: 4 * windowCount,
    });
    readColumn(partition, inputArena.viewBytes(inputAddresses.windows, partition.bytes));
    kernel.sortWindows(
      inputAddresses.windows,
      windowCount,
      taxonCount,
      inputAddresses.order,
      inputAddresses.cells,
      inputAddresses.blocks,
      inputAddresses.taxonEnds,
    );
    const blockOfWindow = inputArena.viewInt32(inputAddresses.blocks, windowCount);
    for (let block = 0, first = 0; block < partition.lengths.length; block++) {
      blockOfWindow.fill(block, first, (first += partition.lengths[block] / WINDOW_BYTES));
    }
    const binKmerCounts = inputArena.viewInt32(inputAddresses.cells + 4 * binCount, binCount);
    const kmerCount = sum(binKmerCounts);
    const maxBinKmers = Math.max(...binKmerCounts) + 1;
    // Worst case: one run per k-mer. Runs list at most one taxon per additional occurrence.
    const addresses = workArena.allocateRegions({
      sorted: 8 * kmerCount,
      items: (ITEM_HEADER_BYTES + 8) * kmerCount,
      ends: 4 * partition.lengths.length,
      slots: 16 * maxBinKmers,
      kmers: 16 * maxBinKmers,
      colours: 32 * maxBinKmers,
    });
    const end =
      kernel.colourBins(
        inputAddresses.blocks,
        addresses.slots,
        addresses.kmers,
        addresses.colours,
        addresses.items,
      ) >>> 0;
    const { bytes, ends } = this.sortItems(addresses, end, partition.lengths.length);
    return this.writers.runs.write(bytes, ends);
  }

  /** Returns the items' payloads in column order, and the end offset of each column. */
  private sortItems(
    addresses: Record<'items' | 'ends' | 'sorted', number>,
    end: number,
    columnCount: number,
  ): { bytes: Uint8Array; ends: Uint32Array } {
    this.kernel.scatterItems(addresses.items, end, columnCount, addresses.ends, addresses.sorted);
    const ends = new Uint32Array(this.workArena.viewInt32(addresses.ends, columnCount));
    return { bytes: this.workArena.viewBytes(addresses.sorted, ends[columnCount - 1]), ends };
  }

  joinBlock(runs: Column, bases: Column): JoinedBlock {
    const { workArena } = this;
    const addresses = workArena.allocateRegions({
      runOffsets: 16 * bases.bytes,
      bases: bases.bytes,
      runs: runs.bytes,
    });
    readColumn(runs, workArena.viewBytes(addresses.runs, runs.bytes));
    const source = readColumn(bases, workArena.viewBytes(addresses.bases, bases.bytes));
    const stream = workArena.viewInt32(addresses.runs, runs.bytes / 4);
    const joined = joinRuns(
      stream,
      source,
      workArena.viewInt32(addresses.runOffsets, 4 * bases.bytes),
      this.setup.k,
      this.counter,
    );
    return markForTransfer(joined, ...Object.values(joined.block));
  }

  getKmerCounts(): KmerCounts {
    return this.counter.partialCounts;
  }
}

export function createBuilderApi() {
  let builder: IndexBuilder;
  return {
    start: (setup: BuildSetup) => void (builder = new IndexBuilder(setup)),
    splitBlock: (block: ReferenceBlock) => builder.splitBlock(block),
    colourPartition: (partition: Column) => builder.colourPartition(partition),
    joinBlock: (runs: Column, bases: Column) => builder.joinBlock(runs, bases),
    getKmerCounts: () => builder.getKmerCounts(),
  };
}
