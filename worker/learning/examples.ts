import { createEntryViews, chooseEntryBytes, type Entries, type SparseMatrix } from '../encoding/sparse.ts';
import type { Heap } from '../runtime/heap.ts';

export interface TrainingSet {
  matrix: SparseMatrix;
  /** The label of each matrix row: a non-negative integer, such as a taxon. */
  labels: Int32Array;
  /** The indices of the training rows. The default is all rows. */
  rows?: Uint32Array;
}

/** Sparse rows as kernels read them. Their columns are features numbered from 0. */
export interface HeapRows extends Omit<SparseMatrix, keyof Entries> {
  columns: Uint32Array;
  values: Float32Array;
}

/** A learner's view of a training set. Row r has the entries [starts[r], ends[r]), which are read-only. */
export interface Examples extends SparseMatrix {
  ends: Uint32Array;
  /** Total over all rows. */
  entryCount: number;
  classCount: number;
  /** The class of each row. */
  labels: Int32Array;
}

/** Up to this width, a lookup table maps columns to features. Wider vectors (FCGR) use binary search. */
const MAX_LOOKUP_WIDTH = 4 ** 12;

/** Above this fraction of used columns, renumbering costs more than keeping the empty columns. */
const DENSE_COLUMN_FRACTION = 0.95;

/** Returns the integers in [0, `length`). */
export const createRange = (length: number) => new Uint32Array(length).map((_, index) => index);

function sortDistinct<Numbers extends Uint32Array | Int32Array>(numbers: Numbers): Numbers {
  return numbers.sort().filter((value, i) => i === 0 || value !== numbers[i - 1]) as Numbers;
}

/** Maps matrix columns to a model's feature indices. */
export class FeatureMap {
  readonly features: Uint32Array;
  /** Feature index + 1, so that 0 means an unknown column. */
  private readonly table?: Int32Array;

  constructor(features: Uint32Array) {
    this.features = features;
    const width = (features.at(-1) ?? 0) + 1;
    if (width > MAX_LOOKUP_WIDTH) return;
    const table = (this.table = new Int32Array(width));
    features.forEach((column, feature) => (table[column] = feature + 1));
  }

  /** Returns -1 for an unknown column. */
  private findFeature(column: number): number {
    const { features, table } = this;
    if (table) return column < table.length ? table[column] - 1 : -1;
    let [low, high] = [0, features.length - 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (features[middle] < column) low = middle + 1;
      else high = middle;
    }
    return features[low] === column ? low : -1;
  }

  /** Copies the entries of `sourceRow` that have known columns to `targetRow` of `rows`. */
  copyRow(matrix: SparseMatrix, sourceRow: number, rows: HeapRows | SparseMatrix, targetRow: number): void {
    const { columns, values } = matrix;
    const { columns: features, values: counts } = rows;
    const [first, end] = [matrix.starts[sourceRow], matrix.starts[sourceRow + 1]];
    let offset = rows.starts[targetRow];
    for (let entry = first; entry < end; entry++) {
      const feature = this.findFeature(columns[entry]);
      if (feature < 0) continue;
      features[offset] = feature;
      counts[offset++] = values[entry];
    }
    rows.starts[targetRow + 1] = offset;
  }
}

export function allocateRows(heap: Heap, rowCount: number, width: number, entryCount: number): HeapRows {
  return {
    rows: rowCount,
    width,
    starts: heap.allocate(Uint32Array, rowCount + 1),
    columns: heap.allocate(Uint32Array, entryCount),
    values: heap.allocate(Float32Array, entryCount),
  };
}

const countEntries = ({ starts }: SparseMatrix, rows: Uint32Array) =>
  rows.reduce((sum, row) => sum + starts[row + 1] - starts[row], 0);

/** The columns that a model of these rows has parameters for, ascending. */
export function findUsedColumns(
  matrix: SparseMatrix,
  rows: Uint32Array = createRange(matrix.rows),
): Uint32Array {
  const { width, starts, columns } = matrix;
  if (width > MAX_LOOKUP_WIDTH) {
    const allColumns = new Uint32Array(countEntries(matrix, rows));
    let offset = 0;
    for (const row of rows) {
      allColumns.set(columns.subarray(starts[row], starts[row + 1]), offset);
      offset += starts[row + 1] - starts[row];
    }
    return sortDistinct(allColumns);
  }
  const isUsed = new Uint8Array(width);
  let count = 0;
  for (const row of rows) {
    for (let entry = starts[row], end = starts[row + 1]; entry < end; entry++) {
      count += 1 - isUsed[columns[entry]];
      isUsed[columns[entry]] = 1;
    }
    if (count > DENSE_COLUMN_FRACTION * width) return createRange(width);
  }
  const usedColumns: number[] = [];
  for (let column = 0; column < width; column++) if (isUsed[column]) usedColumns.push(column);
  return Uint32Array.from(usedColumns);
}

function renumberColumns(matrix: SparseMatrix, rows: Uint32Array, features: Uint32Array, heap: Heap) {
  const map = new FeatureMap(features);
  const bytes = chooseEntryBytes(features.length, 256 ** matrix.values.BYTES_PER_ELEMENT - 1);
  const copy = {
    rows: rows.length,
    width: features.length,
    starts: new Uint32Array(rows.length + 1),
    ...createEntryViews(heap.allocate(Uint8Array, bytes * countEntries(matrix, rows)), bytes),
  };
  rows.forEach((row, example) => map.copyRow(matrix, row, copy, example));
  return copy;
}

/**
 * Selects `rows`, and drops the classes and columns that do not occur in them. Entries are copied only if
 * columns are dropped.
 */
export function gatherExamples({ matrix, labels, rows = createRange(matrix.rows) }: TrainingSet, heap: Heap) {
  const features = findUsedColumns(matrix, rows);
  const [source, sourceRows] =
    features.length < matrix.width
      ? [renumberColumns(matrix, rows, features, heap), createRange(rows.length)]
      : [matrix, rows];
  const classes = sortDistinct(new Int32Array(rows).map((row) => labels[row]));
  const classIndices = new Map(Array.from(classes, (label, index) => [label, index]));
  const examples: Examples = {
    ...source,
    rows: rows.length,
    starts: sourceRows.map((row) => source.starts[row]),
    ends: sourceRows.map((row) => source.starts[row + 1]),
    entryCount: countEntries(matrix, rows),
    classCount: classes.length,
    labels: heap.copy(new Int32Array(rows).map((row) => classIndices.get(labels[row])!)),
  };
  return { examples, classes, features };
}

/** Rows whose entry ranges need not be contiguous or ordered. */
type RowRanges = Pick<Examples, 'width' | 'starts' | 'ends'> & Record<keyof Entries, ArrayLike<number>>;

/** The transpose, in `heap`, with each of its rows in column order. */
export function transpose({ width, starts, ends, columns, values }: RowRanges, heap: Heap) {
  const rows = ends.length;
  const offsets = new Uint32Array(width + 1);
  for (let row = 0; row < rows; row++)
    for (let entry = starts[row], end = ends[row]; entry < end; entry++) offsets[columns[entry] + 1]++;
  for (let column = 0; column < width; column++) offsets[column + 1] += offsets[column];
  const transposed = allocateRows(heap, width, rows, offsets[width]);
  transposed.starts.set(offsets);
  for (let row = 0; row < rows; row++) {
    for (let entry = starts[row], end = ends[row]; entry < end; entry++) {
      const offset = offsets[columns[entry]]++;
      transposed.columns[offset] = row;
      transposed.values[offset] = values[entry];
    }
  }
  return { ...transposed, ends: transposed.starts.subarray(1) };
}
