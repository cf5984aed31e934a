/**
 * The binary file format: numbered blocks of named typed arrays, each with a CRC-32.
 *
 *   "METAMER\0"  u32 version | arrays, contiguous | block index (JSON) | u32 its length  u32 its CRC-32
 *
 * Numbers are little-endian. The block index is written last, so a truncated file has none.
 */
import { basename, join } from 'node:path';
import {
  closeSync,
  fdatasync,
  fstatSync,
  openSync,
  readdirSync,
  read,
  readSync,
  writeFileSync,
} from 'node:fs';
import { promisify } from 'node:util';
import * as z from 'zod';
import { computeCrc32 } from '../io/checksum.ts';
import type { TypedArrayConstructor } from '../runtime/heap.ts';
import { assertSupportedVersion, createCorruptFileError, FORMAT_VERSION, parseDocument } from './format.ts';
import { migrateValue } from './migrations.ts';

export const ARRAY_CONSTRUCTORS = {
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigUint64Array,
};
export type TypedArray = {
  [Name in keyof typeof ARRAY_CONSTRUCTORS]: (typeof ARRAY_CONSTRUCTORS)[Name]['prototype'];
}[keyof typeof ARRAY_CONSTRUCTORS];
export type Block = Record<string, TypedArray | undefined>;
type ArrayEntry = [kind: keyof typeof ARRAY_CONSTRUCTORS, length: number, offset: number, crc: number];

const arrayEntrySchema = z.tuple([
  z.enum(Object.keys(ARRAY_CONSTRUCTORS) as ArrayEntry[0][]),
  z.number(),
  z.number(),
  z.number(),
]);
const blockIndexSchema = z.array(z.record(z.string(), arrayEntrySchema));

const MAGIC = Buffer.from('METAMER\0');
const HEADER_BYTES = 12;
const TRAILER_BYTES = 8;
/** One system call transfers less than 2 GiB. */
const CHUNK_BYTES = 1 << 26;
/** Small enough that a chunk's CRC-32 is computed while the following chunks are read. */
const CONCURRENT_CHUNK_BYTES = 1 << 23;
/** A large file is flushed incrementally, so that the final flush of a job is short. */
const FLUSH_INTERVAL_BYTES = 1 << 24;

const readAsync = promisify(read);

function* iterateChunks(array: ArrayBufferView, chunkBytes = CHUNK_BYTES): Generator<Uint8Array> {
  for (let offset = 0; offset < array.byteLength; offset += chunkBytes) {
    yield new Uint8Array(
      array.buffer,
      array.byteOffset + offset,
      Math.min(chunkBytes, array.byteLength - offset),
    );
  }
}

export class ArrayFileWriter {
  private readonly descriptor: number;
  private readonly blockIndex: Record<string, ArrayEntry>[] = [];
  /** Bytes written so far. */
  size = 0;
  private nextFlushOffset = FLUSH_INTERVAL_BYTES;
  private flushError: Error | null = null;

  constructor(path: string) {
    this.descriptor = openSync(path, 'wx');
    this.write(MAGIC);
    this.write(Uint32Array.of(FORMAT_VERSION));
  }

  private write(array: ArrayBufferView): number {
    if (this.flushError) throw this.flushError;
    let crc = 0;
    for (const chunk of iterateChunks(array)) {
      writeFileSync(this.descriptor, chunk);
      crc = computeCrc32(chunk, crc);
    }
    this.size += array.byteLength;
    return crc;
  }

  /** Returns the index of the appended block. */
  append(block: Block): number {
    const entries: Record<string, ArrayEntry> = {};
    for (const [name, array] of Object.entries(block)) {
      if (array) entries[name] = [array[Symbol.toStringTag], array.length, this.size, this.write(array)];
    }
    if (this.size >= this.nextFlushOffset) this.startFlush();
    return this.blockIndex.push(entries) - 1;
  }

  private startFlush(): void {
    this.nextFlushOffset = Infinity;
    fdatasync(this.descriptor, (error) => {
      this.flushError = error;
      this.nextFlushOffset = this.size + FLUSH_INTERVAL_BYTES;
    });
  }

  /** Writes the block index, which makes the file readable. `close` must be called whether or not this is. */
  finish(): void {
    const blockIndex = Buffer.from(JSON.stringify(this.blockIndex));
    this.write(Uint32Array.of(blockIndex.length, this.write(blockIndex)));
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

/** Allocates the destination of each array that is read. `Heap` implements it. */
export interface Allocator {
  allocate<Elements>(Kind: TypedArrayConstructor<Elements>, length: number): Elements;
}

const DEFAULT_ALLOCATOR: Allocator = {
  allocate: (Kind, length) => new Kind(new ArrayBuffer(length * Kind.BYTES_PER_ELEMENT), 0, length),
};

export class ArrayFileReader {
  private readonly path: string;
  private readonly descriptor: number;
  private readonly blockIndex: Record<string, ArrayEntry>[];

  constructor(path: string) {
    this.path = path;
    this.descriptor = openSync(path, 'r');
    try {
      this.blockIndex = this.readBlockIndex();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  private readBlockIndex(): Record<string, ArrayEntry>[] {
    const end = fstatSync(this.descriptor).size - TRAILER_BYTES;
    const header = this.readInto(Buffer.alloc(HEADER_BYTES), 0);
    if (end < HEADER_BYTES || !MAGIC.equals(header.subarray(0, MAGIC.length)))
      throw createCorruptFileError(this.path);
    const version = header.readUInt32LE(MAGIC.length);
    assertSupportedVersion(version, this.path);
    const [length, crc] = this.readInto(new Uint32Array(2), end);
    if (length === 0 || length > end - HEADER_BYTES) throw createCorruptFileError(this.path);
    const json = this.readInto(Buffer.alloc(length), end - length, crc).toString();
    const blockIndex = migrateValue(basename(this.path), JSON.parse(json), version);
    return parseDocument(blockIndexSchema, blockIndex, this.path, 'block index');
  }

  private readInto<Elements extends ArrayBufferView>(
    array: Elements,
    offset: number,
    expectedCrc?: number,
  ): Elements {
    let crc = 0;
    for (const chunk of iterateChunks(array)) {
      if (readSync(this.descriptor, chunk, 0, chunk.length, offset) < chunk.length)
        throw createCorruptFileError(this.path);
      crc = computeCrc32(chunk, crc);
      offset += chunk.length;
    }
    if (expectedCrc !== undefined) this.assertCrc(crc, expectedCrc, offset);
    return array;
  }

  private assertCrc(crc: number, expectedCrc: number, endOffset: number): void {
    if (crc === expectedCrc) return;
    const detail = `the CRC-32 of the array that ends at byte ${endOffset} is ${crc.toString(16)}, expected ${expectedCrc.toString(16)}`;
    throw createCorruptFileError(this.path, detail);
  }

  /** Like `read` of the first block, but Node's I/O threads read the chunks, and so share the page faults. */
  async readConcurrently<Arrays>(into: Allocator): Promise<Arrays> {
    if (!this.blockIndex[0]) throw createCorruptFileError(this.path);
    const arrays: Block = {};
    for (const [name, [kind, length, offset, expectedCrc]] of Object.entries(this.blockIndex[0])) {
      const array = into.allocate(ARRAY_CONSTRUCTORS[kind] as TypedArrayConstructor<TypedArray>, length);
      const reads = Array.from(iterateChunks(array, CONCURRENT_CHUNK_BYTES), (chunk, index) =>
        readAsync(this.descriptor, chunk, 0, chunk.length, offset + index * CONCURRENT_CHUNK_BYTES),
      );
      const settledReads = Promise.allSettled(reads);
      let crc = 0;
      try {
        for await (const { buffer, bytesRead } of reads) {
          if (bytesRead < buffer.length) throw createCorruptFileError(this.path);
          crc = computeCrc32(buffer, crc);
        }
      } finally {
        // The descriptor must stay open until every read has ended.
        await settledReads;
      }
      this.assertCrc(crc, expectedCrc, offset + array.byteLength);
      arrays[name] = array;
    }
    return arrays as Arrays;
  }

  get blockCount(): number {
    return this.blockIndex.length;
  }

  /** Returns the element count of array `name` in `block` without reading the array. */
  getArrayLength(block: number, name: string): number {
    return this.blockIndex[block][name]?.[1] ?? 0;
  }

  read<Arrays>(
    block = 0,
    { into = DEFAULT_ALLOCATOR, only }: { into?: Allocator; only?: string[] } = {},
  ): Arrays {
    if (!this.blockIndex[block]) throw createCorruptFileError(this.path);
    const arrays: Block = {};
    for (const [name, [kind, length, offset, crc]] of Object.entries(this.blockIndex[block])) {
      if (only && !only.includes(name)) continue;
      arrays[name] = this.readInto(
        into.allocate(ARRAY_CONSTRUCTORS[kind] as TypedArrayConstructor<TypedArray>, length),
        offset,
        crc,
      );
    }
    return arrays as Arrays;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

/**
 * Returns the size of the file and the CRC-32 of its block index. The index holds the CRC-32 of every array, so
 * this identifies the content without reading it.
 */
export function readArrayFileChecksum(path: string): string {
  const descriptor = openSync(path, 'r');
  try {
    const { size } = fstatSync(descriptor);
    const crc = Buffer.alloc(4);
    readSync(descriptor, crc, 0, crc.length, Math.max(0, size - crc.length));
    return `${size}:${crc.toString('hex')}`;
  } finally {
    closeSync(descriptor);
  }
}

/** Returns the checksum of each .bin file in `directory`, keyed by file name. */
export function readArrayFileChecksums(directory: string): Record<string, string> {
  const names = readdirSync(directory)
    .filter((name) => /^[^.].*\.bin$/.test(name))
    .sort();
  return Object.fromEntries(names.map((name) => [name, readArrayFileChecksum(join(directory, name))]));
}

/** Writes a file that contains the single block `block`. */
export function writeArrays(path: string, block: Block): void {
  const writer = new ArrayFileWriter(path);
  try {
    writer.append(block);
    writer.finish();
  } finally {
    writer.close();
  }
}

export function readArrays<Arrays>(path: string, into?: Allocator, only?: string[]): Arrays {
  const reader = new ArrayFileReader(path);
  try {
    return reader.read<Arrays>(0, { into, only });
  } finally {
    reader.close();
  }
}

/** `readArrays` for a file of up to gigabytes. */
export async function readLargeArrays<Arrays>(path: string, into: Allocator): Promise<Arrays> {
  const reader = new ArrayFileReader(path);
  try {
    return await reader.readConcurrently<Arrays>(into);
  } finally {
    reader.close();
  }
}
