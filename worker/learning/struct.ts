import type { Heap } from '../runtime/heap.ts';

/**
 * Writes `fields` as a kernel's unmanaged class of 32-bit fields, with arrays as addresses, and returns its
 * address.
 */
export function writeStruct(heap: Heap, fields: Record<string, number | ArrayBufferView>): number {
  const words = Object.values(fields).map((field) => (typeof field === 'number' ? field : field.byteOffset));
  return heap.copy(Uint32Array.from(words)).byteOffset;
}
