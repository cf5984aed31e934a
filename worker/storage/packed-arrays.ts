/**
 * Compresses named arrays of per-record integers into one Zstandard frame. Its content is
 *
 *   u32 header length | header (JSON): [name, type, length, column count, delta] per array | byte planes
 *
 * See kernels/byte-planes.ts for the planes.
 */
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import {
  copyBytes,
  getThreadHeap,
  loadKernel,
  viewBytes,
  type TypedArrayConstructor,
} from '../runtime/heap.ts';
import { releaseArrays } from '../runtime/memory.ts';
import { ARRAY_CONSTRUCTORS, type Block, type TypedArray } from './array-file.ts';

interface Kernel {
  convertPlanes(
    isMerge: boolean,
    table: number,
    planes: number,
    rowCount: number,
    columnCount: number,
    elementBytes: number,
    delta: number,
  ): void;
}

const Delta = { none: 0, row: 1, column: 2 };
type Layout = [
  name: string,
  type: keyof typeof ARRAY_CONSTRUCTORS,
  length: number,
  columnCount: number,
  delta: number,
];

const HEADER_LENGTH_BYTES = 4;
/** Zeros before a table, which are the predecessor of its first element. */
const LEADING_BYTES = 8;
/** Long matches from a small hash table give the size of plain level 1, in a fifth less time. */
const COMPRESSION_PARAMS = {
  [constants.ZSTD_c_compressionLevel]: 1,
  [constants.ZSTD_c_minMatch]: 7,
  [constants.ZSTD_c_hashLog]: 10,
};

let kernel: Kernel | undefined;

/** Offsets (`...starts`) are differenced. Other arrays are rows per record, pairs, or a flat list. */
function chooseLayout(name: string, array: TypedArray, recordCount: number): Layout {
  const { length } = array;
  const type = array[Symbol.toStringTag];
  if (/starts$/i.test(name)) return [name, type, length, 1, Delta.column];
  if (name === 'ids' || length === 0) return [name, type, length, 1, Delta.none];
  const columnCount = length % recordCount ? 2 - (length % 2) : length / recordCount;
  return [name, type, length, columnCount, columnCount > 2 ? Delta.row : Delta.none];
}

/** Fills `planes`, which is in the thread's heap, from `array`; or with `isMerge`, `array` from `planes`. */
function convertArray(isMerge: boolean, array: TypedArray, planes: Buffer, [, , , columns, delta]: Layout) {
  const heap = getThreadHeap();
  const { top } = heap;
  const table = heap
    .reserveBuffer(LEADING_BYTES + planes.length)
    .fill(0, 0, LEADING_BYTES)
    .subarray(LEADING_BYTES);
  heap.top = top;
  // A 64-bit element is two 32-bit columns.
  const elementBytes = Math.min(4, array.BYTES_PER_ELEMENT);
  const rowCount = planes.length / elementBytes / columns;
  if (!isMerge) copyBytes(viewBytes(array), table);
  kernel ??= loadKernel<Kernel>('byte-planes', heap.memory);
  kernel.convertPlanes(isMerge, table.byteOffset, planes.byteOffset, rowCount, columns, elementBytes, delta);
  if (isMerge) copyBytes(table, viewBytes(array));
}

export function packArrays(block: Block, recordCount: number): Uint8Array {
  const arrays = Object.entries(block).filter((entry): entry is [string, TypedArray] => !!entry[1]);
  const layouts = arrays.map(([name, array]) => chooseLayout(name, array, recordCount));
  const header = Buffer.from(JSON.stringify(layouts));
  const heap = getThreadHeap();
  const { top } = heap;
  try {
    let offset = HEADER_LENGTH_BYTES + header.length;
    const content = heap.reserveBuffer(arrays.reduce((sum, [, array]) => sum + array.byteLength, offset));
    header.copy(content, content.writeUInt32LE(header.length));
    arrays.forEach(([, array], index) =>
      convertArray(false, array, content.subarray(offset, (offset += array.byteLength)), layouts[index]),
    );
    // One output chunk suffices, and is released here instead of by the garbage collector.
    const chunkSize = Math.max(Buffer.poolSize, 2 * content.length);
    const frame = zstdCompressSync(content, {
      params: COMPRESSION_PARAMS,
      chunkSize,
      pledgedSrcSize: content.length,
    });
    const packed = new Uint8Array(frame);
    releaseArrays(frame);
    return packed;
  } finally {
    heap.top = top;
  }
}

/** `only` lists the arrays to restore. The default is all. */
export function unpackArrays(packed: Uint8Array, only?: string[]): Block {
  const content = zstdDecompressSync(packed, { chunkSize: Math.max(Buffer.poolSize, 8 * packed.length) });
  let offset = HEADER_LENGTH_BYTES + content.readUInt32LE();
  const layouts: Layout[] = JSON.parse(content.toString('utf8', HEADER_LENGTH_BYTES, offset));
  const heap = getThreadHeap();
  const { top } = heap;
  const block: Block = {};
  for (const layout of layouts) {
    const [name, type, length] = layout;
    const ArrayType = ARRAY_CONSTRUCTORS[type] as TypedArrayConstructor<TypedArray>;
    const byteLength = length * ArrayType.BYTES_PER_ELEMENT;
    const start = offset;
    offset += byteLength;
    if (only && !only.includes(name)) continue;
    const planes = heap.reserveBuffer(byteLength);
    copyBytes(content.subarray(start, offset), planes);
    convertArray(true, (block[name] = new ArrayType(new ArrayBuffer(byteLength), 0, length)), planes, layout);
    heap.top = top;
  }
  return block;
}
