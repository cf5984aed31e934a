import { InputError } from '../../contract/common/failure.ts';
import { copyBytes, viewBytes, type TypedArrayConstructor } from '../../runtime/heap.ts';

const PAGE_BYTES = 65536;
const CACHE_LINE_BYTES = 64;

/**
 * One thread's working memory inside a kernel's memory, reallocated for each task. Unlike `Heap` it does not
 * zero memory, so a worst-case allocation commits only the pages that are written. It obtains pages by
 * growing the memory, which any thread may do once that memory's heap has stopped allocating.
 */
export class Arena {
  private readonly memory: WebAssembly.Memory;
  private start = 0;
  private end = 0;

  constructor(memory: WebAssembly.Memory) {
    this.memory = memory;
  }

  /** Returns the address of each region, given its size in bytes. Invalidates the previous regions. */
  allocateRegions<Region extends string>(sizes: Record<Region, number>): Record<Region, number> {
    const regions = Object.entries<number>(sizes);
    const padToCacheLine = (bytes: number) => Math.ceil(bytes / CACHE_LINE_BYTES + 1) * CACHE_LINE_BYTES;
    this.reserve(regions.reduce((sum, [, bytes]) => sum + padToCacheLine(bytes), 0));
    let nextAddress = this.start;
    const addresses = regions.map(([region, bytes]) => [
      region,
      (nextAddress += padToCacheLine(bytes)) - padToCacheLine(bytes),
    ]);
    return Object.fromEntries(addresses);
  }

  private reserve(bytes: number): void {
    if (bytes <= this.end - this.start) return;
    // Allocate 2 x `bytes`, so abandoned regions total less than the current one.
    const pageCount = Math.ceil((2 * bytes) / PAGE_BYTES);
    try {
      this.start = PAGE_BYTES * this.memory.grow(pageCount);
    } catch {
      throw new InputError(
        `A work buffer of ${bytes} bytes exceeds the 4 GB WebAssembly address space. Use shorter sequences or fewer --threads.`,
      );
    }
    this.end = this.start + PAGE_BYTES * pageCount;
  }

  viewArray<Elements>(ArrayType: TypedArrayConstructor<Elements>, address: number, length: number): Elements {
    return new ArrayType(this.memory.buffer, address, length);
  }

  viewBytes(address: number, length: number): Uint8Array {
    return this.viewArray(Uint8Array, address, length);
  }

  viewInt32(address: number, length: number): Int32Array {
    return this.viewArray(Int32Array, address, length);
  }

  /** Returns a copy outside the kernel's memory. */
  copyArray<Elements>(ArrayType: TypedArrayConstructor<Elements>, address: number, length: number): Elements {
    const bytes = Buffer.allocUnsafeSlow(length * ArrayType.BYTES_PER_ELEMENT);
    copyBytes(this.viewBytes(address, bytes.length), bytes);
    return new ArrayType(bytes.buffer, 0, length);
  }

  writeArray(address: number, source: ArrayBufferView): void {
    copyBytes(viewBytes(source), this.viewBytes(address, source.byteLength));
  }

  zeroRange(start: number, end: number): void {
    this.viewBytes(start, end - start).fill(0);
  }
}

/** Counts the 32-bit words from `start` to the address in a kernel's global `end`, which JavaScript reads as signed. */
export const countWords = (start: number, end: { value: number }) => ((end.value >>> 0) - start) / 4;
