import type { TypedArrayConstructor } from '../runtime/heap.ts';

/** Read vectors nearly always fit in 16 bits, which halves the memory needed for training. */
export type UnsignedArray = Uint16Array | Uint32Array;

/** Compressed sparse rows: row r holds the entries [starts[r], starts[r + 1]), each column once, unsorted. */
export interface SparseMatrix {
  rows: number;
  width: number;
  starts: Uint32Array;
  columns: UnsignedArray;
  /** Positive, and of the same array type as `columns`. */
  values: UnsignedArray;
}

export type Entries = Pick<SparseMatrix, 'columns' | 'values'>;

/** Combined byte size of one column index and one value. */
export type EntryBytes = 4 | 8;

export const chooseEntryBytes = (width: number, maxValue: number): EntryBytes =>
  width <= 2 ** 16 && maxValue < 2 ** 16 ? 4 : 8;

export const getEntryBytes = ({ columns }: Entries) => (2 * columns.BYTES_PER_ELEMENT) as EntryBytes;

/** Returns entry views that span the given bytes: columns in the first half, values in the second. */
export function createEntryViews(
  { buffer, byteOffset, byteLength }: Uint8Array,
  entryBytes: EntryBytes,
): Entries {
  const ArrayType: TypedArrayConstructor<UnsignedArray> = entryBytes === 4 ? Uint16Array : Uint32Array;
  const length = Math.floor(byteLength / entryBytes);
  return {
    columns: new ArrayType(buffer, byteOffset, length),
    values: new ArrayType(buffer, byteOffset + (length * entryBytes) / 2, length),
  };
}

const byteViews = new WeakMap<ArrayBufferView, Buffer>();

function getByteView(array: ArrayBufferView): Buffer {
  let bytes = byteViews.get(array);
  if (!bytes) byteViews.set(array, (bytes = Buffer.from(array.buffer, array.byteOffset, array.byteLength)));
  return bytes;
}

/**
 * Copies entries [start, end) to `targetOffset` in `target` (same array type) and returns the end offset
 * there. On shared memory `TypedArray.set` may copy byte by byte, so this uses `Buffer.copy`.
 */
export function copyEntries(
  source: Entries,
  start: number,
  end: number,
  target: Entries,
  targetOffset: number,
): number {
  const elementBytes = source.columns.BYTES_PER_ELEMENT;
  getByteView(source.columns).copy(
    getByteView(target.columns),
    elementBytes * targetOffset,
    elementBytes * start,
    elementBytes * end,
  );
  getByteView(source.values).copy(
    getByteView(target.values),
    elementBytes * targetOffset,
    elementBytes * start,
    elementBytes * end,
  );
  return targetOffset + end - start;
}

/** Sorts the entries of every row by column, in place. */
export function sortRows(matrix: SparseMatrix): SparseMatrix {
  for (let row = 0; row < matrix.rows; row++) {
    const columns = matrix.columns.subarray(matrix.starts[row], matrix.starts[row + 1]);
    const values = matrix.values.subarray(matrix.starts[row], matrix.starts[row + 1]);
    // Each pair sorts as one 64-bit number, whose high half is the column.
    const pairs = new BigUint64Array(columns.length);
    const halves = new Uint32Array(pairs.buffer);
    for (let i = 0; i < columns.length; i++) {
      halves[2 * i] = values[i];
      halves[2 * i + 1] = columns[i];
    }
    pairs.sort();
    for (let i = 0; i < columns.length; i++) {
      values[i] = halves[2 * i];
      columns[i] = halves[2 * i + 1];
    }
  }
  return matrix;
}

export function toDenseRow({ width, starts, columns, values }: SparseMatrix, row: number): Float32Array {
  const dense = new Float32Array(width);
  for (let entry = starts[row]; entry < starts[row + 1]; entry++) dense[columns[entry]] = values[entry];
  return dense;
}
