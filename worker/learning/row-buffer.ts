import { copyEntries, createEntryViews, getEntryBytes, type Entries } from '../encoding/sparse.ts';
import { loadKernel, type Heap } from '../runtime/heap.ts';
import { allocateRows, type Examples, type HeapRows } from './examples.ts';
import type { ProblemSize } from './learner.ts';

interface Kernel {
  widenEntries(
    ...from: [columns: number, values: number, bytes: number, count: number, ...to: number[]]
  ): void;
}

export const MAX_BUFFERED_ROWS = 256;

/**
 * Copies examples into a heap in blocks. A kernel can read only its own heap, so this lets the folds of a
 * validation share one matrix instead of each having a copy.
 */
export class RowBuffer {
  /** The examples that were last loaded, in that order. */
  readonly rows: HeapRows;
  private readonly examples: Examples;
  private readonly kernel: Kernel;
  private readonly packedEntries: Entries;

  /** Assumes rows of approximately equal length. */
  static estimateBytes({ rowCount, entryCount }: ProblemSize): number {
    return 16 * Math.ceil(entryCount * Math.min(1, MAX_BUFFERED_ROWS / rowCount));
  }

  constructor(examples: Examples, heap: Heap) {
    const { starts, ends, width } = examples;
    const lengths = ends.map((end, row) => end - starts[row]).sort();
    const entryCount = lengths.subarray(-MAX_BUFFERED_ROWS).reduce((sum, length) => sum + length);
    const entryBytes = getEntryBytes(examples);
    this.examples = examples;
    this.kernel = loadKernel<Kernel>('widen', heap.memory);
    this.rows = allocateRows(heap, MAX_BUFFERED_ROWS, width, entryCount + 3);
    this.packedEntries = createEntryViews(heap.allocate(Uint8Array, entryBytes * entryCount), entryBytes);
  }

  loadRows(rowIndices: Uint32Array): void {
    const { examples, rows, packedEntries } = this;
    rowIndices.forEach((row, index) => {
      rows.starts[index + 1] = copyEntries(
        examples,
        examples.starts[row],
        examples.ends[row],
        packedEntries,
        rows.starts[index],
      );
    });
    rows.rows = rowIndices.length;
    this.kernel.widenEntries(
      packedEntries.columns.byteOffset,
      packedEntries.values.byteOffset,
      packedEntries.columns.BYTES_PER_ELEMENT,
      rows.starts[rowIndices.length],
      rows.columns.byteOffset,
      rows.values.byteOffset,
    );
  }
}
