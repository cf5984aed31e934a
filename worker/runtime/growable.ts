import type { TypedArrayConstructor } from './heap.ts';
import { assertGrowthFits } from './memory.ts';

type OwnedArray = ArrayBufferView & { length: number };

/**
 * Returns `array` if it has `minLength` elements, and otherwise a zero-extended replacement of at least twice
 * its length. Growing detaches `array` and its views, so `array` must own its whole buffer.
 */
export function ensureCapacity<Elements extends OwnedArray>(array: Elements, minLength: number): Elements {
  if (minLength <= array.length) return array;
  const ArrayType = array.constructor as TypedArrayConstructor<Elements>;
  const length = Math.max(minLength, 2 * array.length);
  assertGrowthFits(length * ArrayType.BYTES_PER_ELEMENT - array.byteLength);
  return new ArrayType(
    (array.buffer as ArrayBuffer).transfer(length * ArrayType.BYTES_PER_ELEMENT),
    0,
    length,
  );
}

/** A growable list of unsigned integers whose buffer is reused after `drain`. */
export class Uint32List {
  private values = new Uint32Array(1024);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) this.values = ensureCapacity(this.values, this.length + 1);
    this.values[this.length++] = value;
  }

  /** Clears the list and returns its values, which stay valid until the next `push`. */
  drain(): Uint32Array {
    const values = this.values.subarray(0, this.length);
    this.length = 0;
    return values;
  }
}
