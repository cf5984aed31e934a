import { readFileSync } from 'node:fs';
import { InputError } from '../contract/common/failure.ts';
import { resolvePackagePath } from '../package.ts';

const PAGE_BYTES = 65536;
const MOVE_CHUNK_BYTES = 1 << 20;
const MAX_PAGES = 65536;
/**
 * A SIMD load may read past the end of an array, so this many bytes are always mapped after the last
 * allocation.
 */
const PADDING_BYTES = 64;

export interface TypedArrayConstructor<Elements> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Elements;
  BYTES_PER_ELEMENT: number;
}

/**
 * A bump allocator over the WebAssembly memory that kernels use. An array's `byteOffset` is its address. The
 * memory is shared, so views stay valid when it grows, and `memory` and its views can be posted to other
 * threads without a copy. Only the thread that created the heap allocates from it.
 */
export class Heap {
  readonly memory = new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true });
  /** Bytes in use. Restoring an earlier value frees every allocation made since. */
  top = PADDING_BYTES;
  private highWaterMark = PADDING_BYTES;
  /** The memory has a new buffer object each time it grows. */
  private readonly buffers = new WeakSet<ArrayBufferLike>();

  /** Allocates `byteCount` uninitialized bytes, aligned to a cache line, and returns their address. */
  reserve(byteCount: number): number {
    const start = Math.ceil(this.top / 64) * 64;
    const end = start + byteCount;
    const pageCount = Math.ceil((end + PADDING_BYTES) / PAGE_BYTES);
    if (pageCount > MAX_PAGES)
      throw new InputError('This job exceeds the 4 GB limit of one WebAssembly memory. Use a smaller input.');
    const missingPageCount = pageCount - this.memory.buffer.byteLength / PAGE_BYTES;
    if (missingPageCount > 0) this.memory.grow(missingPageCount);
    this.buffers.add(this.memory.buffer);
    this.top = end;
    this.highWaterMark = Math.max(this.highWaterMark, end);
    return start;
  }

  /** Whether `view` is part of an array that this heap allocated, so that kernels can read it in place. */
  contains(view: ArrayBufferView): boolean {
    return this.buffers.has(view.buffer);
  }

  /** Allocates `byteCount` uninitialized bytes. */
  reserveBuffer(byteCount: number): Buffer {
    const address = this.reserve(byteCount);
    return Buffer.from(this.memory.buffer, address, byteCount);
  }

  /** Allocates a zero-filled array, aligned to a cache line. */
  allocate<Elements>(ArrayType: TypedArrayConstructor<Elements>, length: number): Elements {
    const { highWaterMark } = this;
    const start = this.reserve(length * ArrayType.BYTES_PER_ELEMENT);
    // Pages above `highWaterMark` are already zero, and are not resident until written.
    new Uint8Array(this.memory.buffer, start, Math.max(0, Math.min(this.top, highWaterMark) - start)).fill(0);
    return new ArrayType(this.memory.buffer, start, length);
  }

  copy<Elements extends ArrayBufferView & { length: number }>(source: Elements): Elements {
    const bytes = this.allocate(Uint8Array, source.byteLength);
    bytes.set(new Uint8Array(source.buffer, source.byteOffset, source.byteLength));
    const ArrayType = source instanceof Uint8Array ? Uint8Array : source.constructor;
    return new (ArrayType as TypedArrayConstructor<Elements>)(bytes.buffer, bytes.byteOffset, source.length);
  }
}

/**
 * Copies as much of `source` as fits to the start of `target`, and returns that byte count. They must not overlap.
 * `fill` is a plain memcpy; `set` and `copy` move shared memory one word at a time.
 */
export function copyBytes(source: Uint8Array, target: Uint8Array): number {
  const byteCount = Math.min(source.length, target.length);
  if (byteCount) Buffer.prototype.fill.call(target, source, 0, byteCount);
  return byteCount;
}

export const viewBytes = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
  Buffer.from(buffer, byteOffset, byteLength);

export function isResizable(bytes: Uint8Array): bytes is Uint8Array<ArrayBuffer> {
  return bytes.buffer instanceof ArrayBuffer && bytes.buffer.resizable;
}

/** Like `copyBytes`, but frees a resizable `source` as it is copied, so that the bytes are in memory once. */
export function moveBytes(source: Uint8Array, target: Uint8Array): void {
  if (!isResizable(source)) return void copyBytes(source, target);
  const { buffer, byteOffset, length } = source;
  for (let end = length; end > 0; end -= MOVE_CHUNK_BYTES) {
    const start = Math.max(0, end - MOVE_CHUNK_BYTES);
    copyBytes(new Uint8Array(buffer, byteOffset + start, end - start), target.subarray(start));
    buffer.resize(byteOffset + start);
  }
}

let threadHeap: Heap | undefined;

/**
 * One heap per thread for utility kernels, because Electron allows only 124 WebAssembly memories per process.
 * An allocation is either permanent, or freed before any other code runs.
 */
export function getThreadHeap(): Heap {
  return (threadHeap ??= new Heap());
}

const moduleCache = new Map<string, WebAssembly.Module>();

/**
 * Instantiates the kernel `name` on `memory` and returns its exports. Kernels allocate nothing and have no
 * static data, because instances share the memory; their globals are private to each instance.
 */
export function loadKernel<Exports>(name: string, memory: WebAssembly.Memory): Exports {
  let module = moduleCache.get(name);
  if (!module) {
    module = new WebAssembly.Module(readFileSync(resolvePackagePath(`dist/kernels/${name}.wasm`)));
    moduleCache.set(name, module);
  }
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Exports;
}
